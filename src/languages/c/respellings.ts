import { respellMacros } from "../shared/c-family/respelling/respell.js";

export const respell = respellMacros("c");
