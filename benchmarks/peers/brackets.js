// Reads a list of {"type", "entrants", "settings"}, and prints the matches that brackets-manager makes for each.
import { readFileSync } from "node:fs";
import { BracketsManager } from "brackets-manager";
import { InMemoryDatabase } from "brackets-memory-db";

async function matches({ type, entrants, settings }) {
  const storage = new InMemoryDatabase();
  const size = 2 ** Math.ceil(Math.log2(entrants));
  const seeding = Array.from({ length: size }, (_, index) => (index < entrants ? `${index + 1}` : null));
  await new BracketsManager(storage).create.stage({ tournamentId: 0, name: "stage", type, seeding, settings });
  const column = async (table, field) => new Map((await storage.select(table)).map((row) => [row.id, row[field]]));
  const groups = await column("group", "number");
  const rounds = await column("round", "number");
  const names = await column("participant", "name");
  const side = (slot) => slot && { seed: Number(names.get(slot.id)) || null, from: slot.position ?? null };
  return (await storage.select("match")).map((match) => ({
    group: groups.get(match.group_id),
    round: rounds.get(match.round_id),
    number: match.number,
    sides: [side(match.opponent1), side(match.opponent2)],
  }));
}

const answers = [];
for (const stage of JSON.parse(readFileSync(0, "utf8"))) answers.push(await matches(stage));
console.log(JSON.stringify(answers));
