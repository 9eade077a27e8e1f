import { basename, dirname } from "node:path";
import { defineLabel } from "./label.js";

export const fileName = defineLabel({
  name: "file name",
  description: "One sample a file, labelled with its name as it stands, such as `Stack.java`.",
  unit: "file",
  label: ({ file }) => basename(file),
});

const folderOf = ({ file }: { readonly file: string }): string => basename(dirname(file));

export const folderName = defineLabel({
  name: "folder name",
  description: "One sample a file, labelled with the name of the folder that holds it.",
  unit: "file",
  classOf: folderOf,
  label: folderOf,
});
