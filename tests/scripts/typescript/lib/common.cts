import type { Missing } from "./nowhere.ts";
import Types = require("./nowhere.ts");
import other = require("./other.cts");
namespace Sizes { export const large: Types.Size & Missing = other.size * 2; }
export = Sizes;
