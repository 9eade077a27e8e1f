import { unescape } from "node:querystring";
import { EMPTY_TOKEN } from "../tree/tree.js";

/** A stored label as the text that metrics take: `get|user|name` is "get user name", and `<E>` is empty. */
export function labelText(label: string): string {
  return (
    label
      .split("|")
      .filter((subtoken) => subtoken !== EMPTY_TOKEN && subtoken !== "")
      // After the split, since `%7C` separates nothing. Unlike decodeURIComponent, this leaves a stray `%` alone.
      .map((subtoken) => unescape(subtoken))
      .join(" ")
  );
}
