// node load.js SERVER TABLES SECONDS PROJECT: four sockets a table, one move a table a second.
// TABLES may be a rising list, such as 800,1000,1200, which adds tables to the same server and measures at each.
// A move's time runs from its sending until all four seats have it. CPU and memory are those of the
// server's whole process tree, so a database or Redis that was started elsewhere is not counted.
// BENCH_SCORING=places or cards plays Southern rules on this site, in place of the game that the peers share.
// BENCH_DATA_DIR names a data folder to start from, such as one that large_site.py has filled.
const { spawn } = require("node:child_process");
const fs = require("node:fs");
const { setTimeout: sleep } = require("node:timers/promises");
const clients = require("./clients");
const { choose } = require("./game");
const [name, steps, seconds, project] = [process.argv[2], process.argv[3], +process.argv[4], process.argv[5]];
const port = 20000 + (process.pid % 10000);
const host = `127.0.0.1:${port}`;
const WARM_UP_MS = 16000; // longer than a turn, so that whatever a move scheduled is counted
const SEATED_AT_ONCE = 3;
const START_MS = 120000;

function fail(why) {
  console.error(why);
  process.exit(1);
}

async function startServer() {
  const data = process.env.BENCH_DATA_DIR ?? fs.mkdtempSync("data-");
  const settings = { TIENLEN_DATA_DIR: fs.realpathSync(data), TIENLEN_PAUSE_SECONDS: 0, TIENLEN_RATE_LIMITS: false };
  const options = { env: { ...process.env, NODE_ENV: "production", ...settings }, stdio: "ignore" };
  const server =
    name === "tienlen"
      ? spawn(".venv/bin/python", ["manage.py", "serve", "--port", port], { ...options, cwd: project })
      : spawn("node", ["server.js", name, port], options);
  server.on("exit", () => fail(`${name} stopped`));
  process.on("exit", () => server.kill());
  const healthy = () =>
    fetch(`http://${host}/healthz`).then(
      (reply) => reply.status < 500,
      () => false,
    );
  while (!(await healthy())) await sleep(200);
  return server;
}

function usage(pid) {
  const read = (file) => fs.readFileSync(`/proc/${pid}/${file}`, "utf8");
  const ticks = read("stat").split(") ").at(-1).split(" ").slice(11, 15);
  const own = { cpuMs: 10 * ticks.reduce((sum, n) => sum + +n, 0), kb: +read("smaps_rollup").match(/Pss: +(\d+)/)[1] };
  const children = fs
    .readdirSync(`/proc/${pid}/task`)
    .flatMap((task) => read(`task/${task}/children`).match(/\d+/g) ?? []);
  return children.map(usage).reduce((a, b) => ({ cpuMs: a.cpuMs + b.cpuMs, kb: a.kb + b.kb }), own);
}

async function openTable(id, record) {
  const views = [];
  let check = () => {};
  const send = await clients[name](host, id, (seat, view) => {
    views[seat] = view;
    check();
  });
  const agreed = (old) =>
    [0, 1, 2, 3].every((s) => views[s] && views[s].moves !== old && views[s].moves === views[0].moves);
  const allPast = (old) =>
    new Promise((done) => {
      check = () => agreed(old) && done();
      check();
    });
  (async () => {
    await allPast(null);
    for (let took = 0; !views[0].over; record(took)) {
      await sleep(Math.max(0, 500 + 1000 * Math.random() - took));
      const [{ turn, moves }, start] = [views[0], performance.now()];
      const { legal } = views[turn];
      send(turn, legal ? (legal[0] ?? []) : choose(views[turn]));
      await allPast(moves);
      took = performance.now() - start;
    }
    await openTable(id, record);
  })();
}

let times = [];
let opened = 0;

async function seatUpTo(tables) {
  const seatOneByOne = async () => {
    while (opened < tables) await openTable(opened++, (took) => times.push(took));
  };
  await Promise.all(Array.from({ length: SEATED_AT_ONCE }, seatOneByOne));
}

async function measure(server) {
  await sleep(WARM_UP_MS);
  times = [];
  const before = usage(server.pid);
  const byMinute = [];
  const sampling = setInterval(() => byMinute.push(usage(server.pid).kb >> 10), 60000);
  await sleep(1000 * seconds);
  clearInterval(sampling);
  const after = usage(server.pid);
  times.sort((a, b) => a - b);
  const at = (q) => +times[Math.floor(q * (times.length - 1))].toFixed(1);
  const cpu = +((after.cpuMs - before.cpuMs) / times.length).toFixed(2);
  const figures = { cpu_ms_per_move: cpu, p50_ms: at(0.5), p99_ms: at(0.99), memory_mb: after.kb >> 10 };
  if (byMinute.length) figures.memory_mb_by_minute = byMinute;
  return { moves_per_s: Math.round(times.length / seconds), ...figures };
}

async function main() {
  const starting = setTimeout(() => fail(`${name} did not start`), START_MS);
  const server = await startServer();
  clearTimeout(starting);
  for (const tables of steps.split(",").map(Number)) {
    const limit = setTimeout(() => fail("the run did not finish"), 1000 * (seconds + 400));
    await seatUpTo(tables);
    console.log(JSON.stringify({ peer: name, tables, ...(await measure(server)) }));
    clearTimeout(limit);
  }
  process.exit();
}

main();
