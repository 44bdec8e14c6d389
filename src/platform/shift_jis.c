#include "platform/shift_jis.h"

#if defined(_WIN32)
#include <windows.h>

bool lk_shift_jis_to_utf8(const char *text, size_t size, char *out) {
  wchar_t units[LK_LONGEST_SHIFT_JIS];
  if (size > LK_LONGEST_SHIFT_JIS) {
    return false;
  }
  int count =
      MultiByteToWideChar(932, MB_ERR_INVALID_CHARS, text, (int)size, units, LK_LONGEST_SHIFT_JIS);
  int length = WideCharToMultiByte(CP_UTF8, 0, units, count, out, (int)(3 * size), NULL, NULL);
  out[length] = '\0';
  return length > 0;
}

#elif defined(LK_HAVE_ICONV)
#include <iconv.h>
#include <stdint.h>

bool lk_shift_jis_to_utf8(const char *text, size_t size, char *out) {
  if (size > LK_LONGEST_SHIFT_JIS) {
    return false;
  }
  iconv_t converter = iconv_open("UTF-8", "CP932");
  if ((intptr_t)converter == -1) {
    return false;
  }
  char *in = (char *)text;
  size_t room = 3 * size;
  bool converted = iconv(converter, &in, &size, &out, &room) != (size_t)-1;
  *out = '\0';
  iconv_close(converter);
  return converted;
}

#else

bool lk_shift_jis_to_utf8(const char *text, size_t size, char *out) {
  (void)text;
  (void)size;
  *out = '\0';
  return false;
}

#endif
