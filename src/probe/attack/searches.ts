// The searches of "An Extensive Study on Pre-trained Models for Program Understanding and Generation", by Zeng et al.
import type { Attempt, Renaming, SearchState } from "./search-state.js";

const POPULATION = 12;
/** Generations in a row that bring nothing new. */
const PATIENCE = 5;

const byObjective = (one: Attempt, other: Attempt): number => one.objective - other.objective;

/** Each site in turn gets its most harmful name. A tie is accepted too, so that changes add up for a model with no scores. */
async function inTurn(state: SearchState, sites: Iterable<number>): Promise<void> {
  let current = state.best;
  for (const site of sites) {
    if (state.isOver) return;
    const [best] = (await state.attempt(await state.variants(current.renaming, site))).sort(byObjective);
    if (best && best.objective <= current.objective) current = best;
  }
}

function shuffled({ sites, random }: SearchState): number[] {
  return [...random.shuffle(Int32Array.from(sites.keys()))];
}

async function byImportance(state: SearchState): Promise<void> {
  const blank = state.blankName();
  const probes = await state.attempt(
    state.sites.map((_, site) => state.best.renaming.with(site, blank)),
    true,
  );
  await inTurn(
    state,
    probes.sort(byObjective).map(({ renaming }) => renaming.indexOf(blank)),
  );
}

async function genetic(state: SearchState): Promise<void> {
  const { random } = state;
  const mutated = async (renaming: Renaming): Promise<Renaming> => {
    const variants = await state.variants(renaming, random.below(state.sites.length));
    return variants[random.below(variants.length)] ?? renaming;
  };
  let population = [state.best];
  // The population is sorted, so this is the better of two.
  const parent = (): Renaming =>
    population[Math.min(random.below(population.length), random.below(population.length))].renaming;
  for (let idle = 0; idle < PATIENCE && !state.isOver;) {
    const children: Renaming[] = [];
    while (children.length < POPULATION) {
      const [one, other] = [parent(), parent()];
      const mixed = one.map((name, site) => (random.below(2) === 0 ? name : other[site]));
      children.push(await mutated(mixed.map((name, site) => (mixed.indexOf(name) === site ? name : undefined))));
    }
    const before = state.queries;
    population = [...new Set([...(await state.attempt(children)), ...population])]
      .sort(byObjective)
      .slice(0, POPULATION);
    idle = state.queries === before ? idle + 1 : 0;
  }
}

/** `keyNames` are the key features of the sample's label. */
export const searches: Readonly<Record<string, (state: SearchState, keyNames: ReadonlySet<string>) => Promise<void>>> =
  {
    random: (state) => inTurn(state, shuffled(state)),
    importance: byImportance,
    genetic,
    "key-features": (state, keyNames) =>
      inTurn(
        state,
        shuffled(state).filter((site) => keyNames.has(state.nameOf(site))),
      ),
  };
