-- The colours of pages and pictures. Left and right differ in lightness too, for those who confuse hues.
return {
  background = "#1b1f27",
  panel = "#232833",
  ground = "#343b49",
  grid = "#8792a8",
  text = "#e3e7ee",
  faint = "#97a0b2",
  Left = "#4fa3f7",
  Right = "#ff9d4d",
  Middle = "#d3d8e2",
  control = "#a98be0",
  planted = "#4fd68a",
  before = "#ff7ab8",
  fault = "#ff5468",
  doubt = "#f2c94c",
}
