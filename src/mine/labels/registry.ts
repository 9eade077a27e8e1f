import { column } from "./column.js";
import { docstring } from "./docstring.js";
import { functionName } from "./function-name.js";
import type { Label } from "./label.js";
import { fileName, folderName } from "./path-labels.js";

export const labels: readonly Label[] = [functionName, fileName, folderName, docstring, column];
