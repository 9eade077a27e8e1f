/** java-parser alone, with nothing done to its trees. It throws for a file that it refuses. */
export async function openBareParse(): Promise<(text: string) => void> {
  const { parse } = await import("java-parser");
  return (text) => void parse(text);
}
