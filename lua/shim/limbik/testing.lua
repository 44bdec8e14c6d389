-- limbik.testing is compiled into the module, where `require` finds it only once the module is loaded.
require("limbik")
return require("limbik.native").require("limbik.testing")
