// Checkpoints and failures.

import { html } from './dom.js';
import { card, emptyNote, pill, statusPill, table } from './parts.js';
import { timeText } from './times.js';
import { NOTHING, bytesText, countText, spanText } from './words.js';

/** @import { Checkpoint, Job } from './types.js' */

/** @param {Checkpoint} checkpoint */
function checkpointStatus({ status, isSavepoint, acknowledged, subtasks, failure }) {
  return [
    statusPill(status),
    isSavepoint && pill('savepoint', 'info'),
    status === 'IN PROGRESS' && html('small', '', `${acknowledged} of ${subtasks}`),
    failure !== '' && html('pre', '', failure),
  ];
}

/** @param {Job} job */
export function checkpointsCard(job) {
  const { interval, completed, failed, recent, latestSavepoint } = job.checkpoints;
  const rhythm = interval > 0 ? `every ${spanText(interval)}` : 'only at the end';
  const history = table(recent.toReversed(), [
    { title: 'ID', cell: (each) => String(each.id) },
    { title: 'Status', cell: checkpointStatus },
    { title: 'Began', cell: (each) => timeText(each.triggered, job) },
    { title: 'Took', isNumber: true, cell: (each) => spanText(each.duration) },
    { title: 'Size', isNumber: true, cell: (each) => (each.status === 'COMPLETED' ? bytesText(each.bytes) : NOTHING) },
  ]);
  return card(
    'checkpoints',
    'Checkpoints',
    `${rhythm} · ${countText(completed)} completed · ${countText(failed)} failed`,
    recent.length > 0 ? history : emptyNote(job.hasEnded ? 'None was taken.' : 'None has been taken yet.'),
    latestSavepoint && html('p', 'footnote', 'Latest savepoint: ', html('code', '', latestSavepoint.folder)),
  );
}

/** @param {Job} job */
export function failuresCard(job) {
  if (job.failures.length === 0) return card('failures', 'Failures', 'none');
  return card(
    'failures',
    'Failures',
    'newest first',
    table(job.failures.toReversed(), [
      { title: 'Time', cell: (failure) => timeText(failure.time, job) },
      { title: 'Cause', cell: (failure) => html('pre', '', failure.message) },
    ]),
  );
}
