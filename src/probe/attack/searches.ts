// The searches of "An Extensive Study on Pre-trained Models for Program Understanding and Generation", by Zeng et al.
import type { Attempt, Renaming, Trial } from "./trial.js";

const POPULATION = 12;
/** Generations in a row that bring nothing new. */
const PATIENCE = 5;

const byStrength = (one: Attempt, other: Attempt): number => one.strength - other.strength;

/** Each site in turn gets the name that harms most. A tie moves on too, so that changes add up where the model gives no scores. */
async function inTurn(trial: Trial, sites: Iterable<number>): Promise<void> {
  let current = trial.best;
  for (const site of sites) {
    if (trial.isOver) return;
    const [weakest] = (await trial.attempt(await trial.variants(current.renaming, site))).sort(byStrength);
    if (weakest && weakest.strength <= current.strength) current = weakest;
  }
}

function shuffled({ sites, random }: Trial): number[] {
  return [...random.shuffle(Int32Array.from(sites.keys()))];
}

async function byImportance(trial: Trial): Promise<void> {
  const blank = trial.blankName();
  const probes = await trial.attempt(
    trial.sites.map((_, site) => trial.best.renaming.with(site, blank)),
    true,
  );
  await inTurn(
    trial,
    probes.sort(byStrength).map(({ renaming }) => renaming.indexOf(blank)),
  );
}

async function genetic(trial: Trial): Promise<void> {
  const { random } = trial;
  const mutated = async (renaming: Renaming): Promise<Renaming> => {
    const variants = await trial.variants(renaming, random.below(trial.sites.length));
    return variants[random.below(variants.length)] ?? renaming;
  };
  let population = [trial.best];
  // The population is sorted, so this is the better of two.
  const parent = (): Renaming =>
    population[Math.min(random.below(population.length), random.below(population.length))].renaming;
  for (let idle = 0; idle < PATIENCE && !trial.isOver;) {
    const children: Renaming[] = [];
    while (children.length < POPULATION) {
      const [one, other] = [parent(), parent()];
      const mixed = one.map((name, site) => (random.below(2) === 0 ? name : other[site]));
      children.push(await mutated(mixed.map((name, site) => (mixed.indexOf(name) === site ? name : undefined))));
    }
    const before = trial.queries;
    population = [...new Set([...(await trial.attempt(children)), ...population])]
      .sort(byStrength)
      .slice(0, POPULATION);
    idle = trial.queries === before ? idle + 1 : 0;
  }
}

/** `keyNames` are the key features of the sample's label. */
export const searches: Readonly<Record<string, (trial: Trial, keyNames: ReadonlySet<string>) => Promise<void>>> = {
  random: (trial) => inTurn(trial, shuffled(trial)),
  importance: byImportance,
  genetic,
  "key-features": (trial, keyNames) =>
    inTurn(
      trial,
      shuffled(trial).filter((site) => keyNames.has(trial.nameOf(site))),
    ),
};
