// Each feature adds its panels and actions to core/registry.js.
import "./palette.js";
import "../editor/index.js";
import "../code/index.js";
import "../chat/index.js";
import "../tree/index.js";
import "../search/index.js";
import "../git/index.js";
import "../terminal/index.js";
import "../tests/index.js";
import "../run/index.js";
import "../preview/index.js";
import "../setup/index.js";
import "../memory/index.js";
import "../followups/index.js";
import "../permissions/index.js";
import "../settings/index.js";
