// The page of all jobs and TaskManagers.

import { html } from './dom.js';
import { card, emptyNote, meter, named, pill, statusPill, table, tile } from './parts.js';
import { dateTimeText } from './times.js';
import { NOTHING, bytesText, countText, pluralText, rateText, spanText, sumOf } from './words.js';

/** @import { JobSummary, Overview, TaskManager } from './types.js' */

/** @param {JobSummary} job */
function warningsOf(job) {
  return job.hasEnded ? 0 : job.findings.filter((finding) => finding.isWarning).length;
}

/** @param {JobSummary} job */
function liveMoment(job) {
  return job.hasEnded ? null : job.latest;
}

/** @param {JobSummary[]} jobs */
function jobTable(jobs) {
  return table(jobs, [
    {
      title: 'Job',
      cell: (job) =>
        html('a', { class: 'job-link', href: `#/jobs/${job.id}` }, named(job.name), html('code', '', job.id)),
    },
    {
      title: 'Status',
      cell: (job) => [
        statusPill(job.status),
        warningsOf(job) > 0 && pill(pluralText(warningsOf(job), 'warning'), 'warn'),
      ],
    },
    { title: 'Started', cell: (job) => [dateTimeText(job.started, job.zone), html('small', '', job.zone.name)] },
    { title: 'Duration', isNumber: true, cell: (job) => (job.isDetailed ? spanText(job.now - job.started) : NOTHING) },
    { title: 'Parallelism', isNumber: true, cell: (job) => countText(job.parallelism) },
    { title: 'Restarts', isNumber: true, cell: (job) => countText(job.restarts) },
    { title: 'Read', isNumber: true, cell: (job) => textOrNothing(liveMoment(job)?.read, rateText) },
    { title: 'Watermark lag', isNumber: true, cell: (job) => textOrNothing(liveMoment(job)?.lag, spanText) },
  ]);
}

/** @param {number | null | undefined} number @param {(number: number) => string} textOf */
function textOrNothing(number, textOf) {
  return typeof number === 'number' ? textOf(number) : NOTHING;
}

/** @param {TaskManager[]} taskManagers */
function taskManagerTable(taskManagers) {
  return table(taskManagers, [
    { title: 'TaskManager', cell: (each) => named(each.id) },
    {
      title: 'Slots in use',
      cell: ({ slots, freeSlots }) => [meter({ busy: 1 - freeSlots / slots }), `${slots - freeSlots} of ${slots}`],
    },
    { title: 'Cores', isNumber: true, cell: (each) => countText(each.cores) },
    { title: 'Memory', isNumber: true, cell: (each) => bytesText(each.memory) },
    { title: 'Free disk', isNumber: true, cell: (each) => bytesText(each.disk) },
  ]);
}

/** @param {Overview} overview */
export function overviewPage({ isLocal, jobs, taskManagers }) {
  const running = jobs.filter((job) => !job.hasEnded).reverse();
  const ended = jobs.filter((job) => job.hasEnded).reverse();
  const warnings = sumOf(running, warningsOf);
  const failed = ended.filter((job) => job.status === 'FAILED').length;
  const slots = sumOf(taskManagers, (each) => each.slots);
  return [
    html('div', 'heading', html('h1', '', isLocal ? 'This process' : 'Cluster')),
    html(
      'div',
      'tiles',
      tile('Running jobs', countText(running.length), `${countText(ended.length)} ended, ${failed} of them failed`),
      tile('Warnings', countText(warnings), 'in running jobs', warnings > 0 ? 'warn' : 'plain'),
      tile('Read', rateText(sumOf(running, (job) => job.latest?.read ?? 0)), 'records, by all jobs'),
      tile(
        'Free slots',
        `${sumOf(taskManagers, (each) => each.freeSlots)} of ${slots}`,
        `on ${pluralText(taskManagers.length, 'TaskManager')}`,
      ),
    ),
    card(
      'jobs',
      'Jobs',
      null,
      jobs.length > 0 ? jobTable([...running, ...ended]) : emptyNote('No job yet. Submit one with flow run.'),
    ),
    card(
      'task-managers',
      'TaskManagers',
      null,
      slots > 0 ? taskManagerTable(taskManagers) : emptyNote('None has registered. Start one with flow taskmanager.'),
    ),
  ];
}
