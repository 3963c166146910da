// graphile-worker behind the commands of dev.cordon.benchmarks.agent.Agent, which describes them.
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { Logger, makeWorkerUtils, run } from "graphile-worker";

const PRODUCERS = 8;
const CALL_SIZE = 1000;
const USUAL_PADDING = 60;

// Tuned for throughput: a local queue, and completions in batches.
const TUNING = {
  concurrentJobs: 24,
  maxPoolSize: 25,
  localQueue: { size: 500 },
  completeJobBatchDelay: 0,
  failJobBatchDelay: 0,
};

// The stock logger prints a line for each job.
const logger = new Logger(() => (level, message) => {
  if (["error", "warning"].includes(level)) console.error(message);
});

// The system's monotonic clock, which all processes share.
const micros = () => Number(process.hrtime.bigint() / 1000n);
const below = (bound) => Math.floor(Math.random() * bound);
const times = (length, make) => Array.from({ length }, make);

let schema, connectionString, utils, runner;
let handled = 0;
let firstBeganAt = 0;
let lastNumber = 0;
const waits = [];

const preset = (settings) => ({ worker: { connectionString, schema, logger, ...settings } });
const query = (sql, values) => utils.withPgClient((client) => client.query(sql, values));

// Reads a dev.cordon.benchmarks.agent.Work, and refuses one that this library would run differently from Cordon.
function parse(json) {
  const [{ settings }, ...others] = JSON.parse(json).groups;
  const { KINDS = 1, FLOW_KEYS, STRICT_ORDER, UNIQUE_KEYS, PRIORITIES, PAYLOAD_BYTES = USUAL_PADDING, SLEEP_MILLIS = 0, THROUGH_SQL, ...rest } = settings;
  if (others.length > 0 || Object.keys(rest).length > 0 || !FLOW_KEYS !== !STRICT_ORDER) {
    throw new Error(`This agent cannot run the work ${json}`);
  }
  const kinds = times(KINDS, (_, i) => `kind-${i}`);
  const padding = times(PAYLOAD_BYTES, () => String.fromCharCode(97 + below(26))).join("");
  const nextJob = (sentAt) => {
    lastNumber++;
    return {
      identifier: kinds[below(KINDS)],
      payload: { sentAt, sleepMillis: SLEEP_MILLIS, padding },
      // The jobs of a named queue run one at a time.
      queueName: FLOW_KEYS && `key-${lastNumber % FLOW_KEYS}`,
      jobKey: UNIQUE_KEYS && `key-${lastNumber}`,
      priority: PRIORITIES && below(PRIORITIES),
    };
  };
  return { kinds, nextJob, throughSql: THROUGH_SQL };
}

const addOne = ({ identifier, payload, ...options }) => utils.addJob(identifier, payload, options);

const addThroughSql = (jobs) =>
  query(`SELECT (${schema}.add_job(kind, payload::json)).id FROM unnest($1::text[], $2::text[]) AS given (kind, payload)`, [
    jobs.map((job) => job.identifier),
    jobs.map((job) => JSON.stringify(job.payload)),
  ]);

async function task({ sentAt, sleepMillis }) {
  firstBeganAt ||= micros();
  if (sentAt !== 0) waits.push(micros() - sentAt);
  if (sleepMillis > 0) await sleep(sleepMillis);
  handled++;
}

const commands = {
  async open(json) {
    const setup = JSON.parse(json);
    schema = setup.schema;
    connectionString = process.env[setup.relayed ? "BENCHMARK_RELAYED_URL" : "BENCHMARK_URL"].replace(/^jdbc:/, "");
    utils = await makeWorkerUtils({ preset: preset({ maxPoolSize: PRODUCERS }) });
    await utils.migrate();
  },

  async connect() {
    await Promise.all(times(PRODUCERS, () => query("SELECT")));
  },

  async close() {
    await utils.release();
  },

  async load(work, count) {
    const { nextJob, throughSql } = parse(work);
    for (let left = Number(count); left > 0; left -= CALL_SIZE) {
      const jobs = times(Math.min(left, CALL_SIZE), () => nextJob(0));
      await (throughSql ? addThroughSql(jobs) : utils.addJobs(jobs));
    }
  },

  async singles(work, millis) {
    const { nextJob } = parse(work);
    const end = micros() + millis * 1000;
    let count = 0;
    const produce = async () => {
      for (; micros() < end; count++) await addOne(nextJob(0));
    };
    await Promise.all(times(PRODUCERS, produce));
    return [count];
  },

  async pace(work, calls, gapMicros, size) {
    const { nextJob } = parse(work);
    let due = micros();
    for (let call = 0; call < Number(calls); call++) {
      due += gapMicros * (0.5 + Math.random());
      await sleep(Math.max(0, (due - micros()) / 1000));
      await (size === "1" ? addOne(nextJob(micros())) : utils.addJobs(times(Number(size), () => nextJob(micros()))));
    }
  },

  async start(work) {
    handled = 0;
    firstBeganAt = 0;
    const taskList = Object.fromEntries(parse(work).kinds.map((kind) => [kind, task]));
    runner = await run({ preset: preset(TUNING), taskList, parsedCronItems: [], noHandleSignals: true });
  },

  async stop() {
    await runner.stop();
  },

  handled: () => [handled],

  progress: () => [handled, firstBeganAt && micros() - firstBeganAt],

  waits: () => waits.splice(0),

  async unfinished() {
    return [(await query(`SELECT FROM ${schema}._private_jobs LIMIT 1`)).rowCount];
  },
};

for await (const line of createInterface({ input: process.stdin })) {
  const [command, ...words] = line.split(" ");
  console.log(["=", ...((await commands[command](...words)) ?? [])].join(" "));
}
process.exit();
