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

async function load(count, spec) {
  for (let done = 0; done < count; done += CALL_SIZE) {
    const length = Math.min(count - done, CALL_SIZE);
    await utils.addJobs(Array.from({ length }, (_, i) => ({ identifier: "task", payload: payload(0), ...spec(done + i) })));
  }
}

async function start(taskList) {
  handled = 0;
  runner = await run({ preset: preset(TUNING), taskList, parsedCronItems: [], noHandleSignals: true });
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

  load: (count) => load(Number(count), () => ({})),

  "load-kinds": (count, kinds) => load(Number(count), () => ({ identifier: `kind-${Math.floor(Math.random() * kinds)}` })),

  "load-unique": (count) => load(Number(count), (i) => ({ jobKey: `key-${i}` })),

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

  start: () => start({ task }),

  "start-kinds": (kinds) => start(Object.fromEntries(Array.from({ length: Number(kinds) }, (_, i) => [`kind-${i}`, task]))),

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
