// One file, so that the suites share a browser.

import "./suites/playing.js";
import "./suites/values.js";
import "./suites/setting-up.js";
import "./suites/keeping.js";
import "./suites/screens.js";
