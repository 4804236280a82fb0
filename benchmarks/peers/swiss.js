// Reads {"players": […], "draw": 7, "runs": 3}, and prints tournament-pairings' draw with its least CPU time.
import { readFileSync } from "node:fs";
import { Swiss } from "tournament-pairings";

const { players, draw, runs } = JSON.parse(readFileSync(0, "utf8"));
let seconds = Infinity;
let matches;
for (let run = 0; run < runs; run++) {
  const fresh = structuredClone(players);
  const start = process.cpuUsage();
  matches = Swiss(fresh, draw);
  const { user, system } = process.cpuUsage(start);
  seconds = Math.min(seconds, (user + system) / 1e6);
}
console.log(JSON.stringify({ seconds, pairs: matches.map((match) => [match.player1, match.player2]) }));
