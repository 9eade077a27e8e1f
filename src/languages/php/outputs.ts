// The built-in functions that give a result by writing to an argument. One that only changes an array's items, such as
// `sort`, is not here: like `$a[0] = 1`, that reads the variable.
import type { TreeNode } from "../../tree/tree.js";
import { itemsOf } from "../shared/nodes.js";

/** Functions, and the place and name of each such parameter. */
const OUTPUTS: Readonly<Record<string, Readonly<Record<number, string>>>> = {
  "preg_match preg_match_all mb_ereg mb_eregi": { 2: "matches" },
  "preg_replace preg_filter preg_replace_callback": { 4: "count" },
  "preg_replace_callback_array str_replace str_ireplace": { 3: "count" },
  "parse_str mb_parse_str": { 1: "result" },
  similar_text: { 2: "percent" },
  is_callable: { 2: "callable_name" },
  getopt: { 2: "rest_index" },
  exec: { 1: "output", 2: "result_code" },
  "system passthru": { 1: "result_code" },
  proc_open: { 2: "pipes" },
  pcntl_wait: { 0: "status", 2: "resource_usage" },
  pcntl_waitpid: { 1: "status", 3: "resource_usage" },
  flock: { 2: "would_block" },
  headers_sent: { 0: "filename", 1: "line" },
  "getmxrr dns_get_mx": { 1: "hosts", 2: "weights" },
  "fsockopen pfsockopen": { 2: "error_code", 3: "error_message" },
  "stream_socket_client stream_socket_server": { 1: "error_code", 2: "error_message" },
  stream_socket_accept: { 2: "peer_name" },
  "getimagesize getimagesizefromstring": { 1: "image_info" },
  xml_parse_into_struct: { 2: "values", 3: "index" },
  openssl_sign: { 1: "signature" },
  openssl_encrypt: { 5: "tag" },
  openssl_random_pseudo_bytes: { 1: "strong_result" },
  "openssl_public_encrypt openssl_private_encrypt": { 1: "encrypted_data" },
  "openssl_public_decrypt openssl_private_decrypt": { 1: "decrypted_data" },
  "openssl_open openssl_pkey_export openssl_csr_export openssl_x509_export": { 1: "output" },
};
const BY_FUNCTION = new Map(
  Object.entries(OUTPUTS).flatMap(([names, outputs]) => names.split(" ").map((name) => [name, outputs] as const)),
);
/** These write to all their arguments after the format. */
const SCANS = /^[sf]scanf$/;

const valueOf = (argument: TreeNode): TreeNode => argument.children.at(-1) ?? argument;

/** Of a call's list of arguments. */
export function outputsOf(list: TreeNode): TreeNode[] {
  const name = list.parent?.child("function");
  const called = /name$/.test(name?.type ?? "") ? (name as TreeNode).text.replace(/^\\/, "").toLowerCase() : "";
  if (SCANS.test(called)) return itemsOf(list).slice(2).map(valueOf);
  const outputs = BY_FUNCTION.get(called);
  if (!outputs) return [];
  return itemsOf(list).flatMap((argument, place) => {
    const label = argument.child("name")?.text;
    return (label ? Object.values(outputs).includes(label) : place in outputs) ? valueOf(argument) : [];
  });
}

export function inputsOf(list: TreeNode): TreeNode[] {
  const outputs = new Set(outputsOf(list).map(({ index }) => index));
  return itemsOf(list)
    .map(valueOf)
    .filter(({ index }) => !outputs.has(index));
}
