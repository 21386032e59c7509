// One file, so that the suites share a browser and tables.

import "./package.js";
import "./network.js";
import "./site.js";
