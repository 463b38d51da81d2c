// The goal builder.
"use strict";
