// graphile-worker behind the commands of dev.cordon.benchmarks.agent.Agent, which describes them.
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { Logger, makeWorkerUtils, run } from "graphile-worker";

const PRODUCERS = 8;
const CALL_SIZE = 1000;
const PADDING = "x".repeat(60);

// Tuned for throughput: a local queue, and completions in batches.
const TUNING = {
  concurrentJobs: 24,
  maxPoolSize: 25,
  localQueue: { size: 500 },
  completeJobBatchDelay: 0,
  failJobBatchDelay: 0,
};

const connectionString = process.env.BENCHMARK_URL.replace(/^jdbc:/, "");
// The stock logger prints a line for each job.
const logger = new Logger(() => (level, message) => {
  if (["error", "warning"].includes(level)) console.error(message);
});

// The system's monotonic clock, which all processes share.
const micros = () => Number(process.hrtime.bigint() / 1000n);
const payload = (sentAt) => ({ sentAt, sleepMillis: 0, padding: PADDING });
const addMany = (count, sentAt) =>
  utils.addJobs(Array.from({ length: count }, () => ({ identifier: "task", payload: payload(sentAt) })));

let schema, utils, runner;
let handled = 0;
const waits = [];

const preset = (settings) => ({ worker: { connectionString, schema, logger, ...settings } });

function task({ sentAt }) {
  if (sentAt !== 0) waits.push(micros() - sentAt);
  handled++;
}

const commands = {
  async open(name) {
    schema = name;
    utils = await makeWorkerUtils({ preset: preset({ maxPoolSize: PRODUCERS }) });
    await utils.migrate();
  },

  async close() {
    await utils.release();
  },

  async load(count) {
    for (let left = Number(count); left > 0; left -= CALL_SIZE) await addMany(Math.min(left, CALL_SIZE), 0);
  },

  async singles(millis) {
    const end = micros() + millis * 1000;
    let count = 0;
    const produce = async () => {
      for (; micros() < end; count++) await utils.addJob("task", payload(0));
    };
    await Promise.all(Array.from({ length: PRODUCERS }, produce));
    return [count];
  },

  async pace(calls, gapMicros, size) {
    let due = micros();
    for (let call = 0; call < Number(calls); call++) {
      due += gapMicros * (0.5 + Math.random());
      await sleep(Math.max(0, (due - micros()) / 1000));
      await (size === "1" ? utils.addJob("task", payload(micros())) : addMany(Number(size), micros()));
    }
  },

  async start() {
    handled = 0;
    runner = await run({ preset: preset(TUNING), taskList: { task }, parsedCronItems: [], noHandleSignals: true });
  },

  async stop() {
    await runner.stop();
  },

  handled: () => [handled],

  waits: () => waits.splice(0),

  async unfinished() {
    const sql = `SELECT FROM ${schema}._private_jobs LIMIT 1`;
    return [(await utils.withPgClient((client) => client.query(sql))).rowCount];
  },
};

for await (const line of createInterface({ input: process.stdin })) {
  const [command, ...words] = line.split(" ");
  console.log(["=", ...((await commands[command](...words)) ?? [])].join(" "));
}
process.exit();
