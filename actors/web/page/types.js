// What page_data.cpp sends. Times and durations are in milliseconds, and a time is null until there is one.

/**
 * @typedef {{name: string, offset: number}} Zone
 * @typedef {{time: number, read: number, written: number, late: number, lag: number | null}} Moment
 * @typedef {{isWarning: boolean, vertex: number, cause: string, remedy: string}} Finding
 * @typedef {{id: string, slots: number, freeSlots: number, cores: number, memory: number, disk: number}} TaskManager
 * @typedef {{isLocal: boolean, jobs: JobSummary[], taskManagers: TaskManager[]}} Overview
 * @typedef {{from: number, to: number, shuffles: boolean, isSideOutput: boolean}} Edge
 * @typedef {{from: number, upTo: number, records: number}} DisorderRange
 * @typedef {{hasWatermarks: boolean, delay: number | null, splits: Split[], disorder: DisorderRange[]}} Input
 */

/**
 * @typedef {object} JobSummary
 * @property {string} id
 * @property {string} name
 * @property {string} status
 * @property {boolean} hasEnded
 * @property {boolean} isDetailed
 * @property {Zone} zone
 * @property {number} started
 * @property {number} now When the job ended, if it has.
 * @property {number} parallelism
 * @property {number} restarts
 * @property {Moment | null} latest
 * @property {Finding[]} findings
 */

/**
 * @typedef {JobSummary & {
 *   isLocal: boolean, savepoint: string, fatalFailure: string, vertices: Vertex[], edges: Edge[],
 *   checkpoints: Checkpoints, failures: {time: number, message: string}[], history: Moment[]
 * }} Job
 */

/**
 * @typedef {{
 *   recordsIn: number, recordsOut: number, late: number, rejected: number, rateIn: number, rateOut: number,
 *   busy: number, backpressured: number, watermark: number | null
 * }} Activity
 * @typedef {Activity & {
 *   name: string, kind: 'source' | 'operator' | 'sink', parallelism: number, subtasks: Subtask[], input: Input | null
 * }} Vertex
 * @typedef {Activity & {
 *   taskManager: string, idle: boolean, openWindows: number, stateBytes: number,
 *   userMetrics: {name: string, value: number | null}[]
 * }} Subtask
 * @typedef {{
 *   name: string, records: number, watermark: number | null, highest: number | null, silentFor: number,
 *   idle: boolean, paused: boolean
 * }} Split
 */

/**
 * @typedef {{
 *   id: number, status: string, isSavepoint: boolean, triggered: number, duration: number, bytes: number,
 *   acknowledged: number, subtasks: number, folder: string, failure: string
 * }} Checkpoint
 * @typedef {{
 *   interval: number, completed: number, failed: number, latest: Checkpoint | null,
 *   latestSavepoint: Checkpoint | null, recent: Checkpoint[]
 * }} Checkpoints
 */

export {};
