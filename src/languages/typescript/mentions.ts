export { mentions } from "../shared/javascript-family/mentions.js";
