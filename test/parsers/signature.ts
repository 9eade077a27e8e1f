/** All of a FunctionInfo on one line. */
export function signature(info) {
  const place = [info.enclosing?.kind, info.enclosing?.name].filter(Boolean).join(" ");
  const parameters = info.parameters.map(({ type, name }) => [type, name].filter(Boolean).join(" "));
  return [
    place && `${place}:`,
    ...info.annotations.map((annotation) => `@${annotation}`),
    ...info.modifiers,
    info.isConstructor && "constructor",
    info.returnType,
    `${info.name}(${parameters.join(", ")})`,
    info.body === null ? "bodiless" : info.isBlank && "blank",
  ]
    .filter(Boolean)
    .join(" ");
}
