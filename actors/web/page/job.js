// The page of one job.

import { jobButtons, outcomeNotice } from './actions.js';
import { alignmentCard } from './alignment.js';
import { disorderCard } from './disorder.js';
import { html } from './dom.js';
import { graphCard } from './graph.js';
import { lagCard, throughputCard } from './history.js';
import { operatorsCard } from './operators.js';
import { emptyNote, named, notice, statusPill, tile } from './parts.js';
import { checkpointsCard, failuresCard } from './recovery.js';
import { dateTimeText, isEndOfTime, watermarkText } from './times.js';
import {
  NOTHING,
  bytesText,
  compactText,
  countText,
  pluralText,
  rateText,
  shareText,
  spanText,
  sumOf,
} from './words.js';

/** @import { Finding, Job } from './types.js' */

/** @param {Job} job */
function jobHeading(job) {
  const facts = [
    html('code', '', job.id),
    `started ${dateTimeText(job.started, job.zone)}`,
    job.isDetailed && `${job.hasEnded ? 'ran' : 'up'} for ${spanText(job.now - job.started)}`,
    `parallelism ${job.parallelism}`,
    `times in ${job.zone.name}`,
  ];
  return html(
    'div',
    'heading',
    html('h1', '', named(job.name), statusPill(job.status)),
    html(
      'div',
      'facts',
      facts.map((fact) => fact && html('span', '', fact)),
    ),
    html('div', 'buttons', jobButtons(job)),
  );
}

/** @param {Finding} finding */
function findingNotice({ isWarning, cause, remedy }) {
  return notice(isWarning ? 'warn' : 'info', html('p', 'cause', cause), html('p', 'remedy', remedy));
}

/** @param {Job} job */
function jobNotices(job) {
  return [
    outcomeNotice(job),
    job.fatalFailure !== '' &&
      notice('bad', html('p', 'cause', 'The job has failed'), html('pre', '', job.fatalFailure)),
    job.savepoint !== '' &&
      notice('info', html('p', 'cause', 'The job has ended with a savepoint'), html('pre', '', `-s ${job.savepoint}`)),
    job.status === 'CREATED' && notice('info', html('p', 'cause', 'The job is waiting for slots')),
    ...job.findings.map(findingNotice),
  ];
}

/** Whether it is known to have no event time. An attempt is first measured after a second. @param {Job} job */
function isTimeless(job) {
  const inputs = job.vertices.map((vertex) => vertex.input).filter((input) => input !== null);
  return inputs.length > 0 && inputs.every((input) => !input.hasWatermarks && input.disorder.length === 0);
}

/** @param {Job} job */
function watermarkTile(job) {
  const inputs = job.vertices.filter((vertex) => vertex.input?.hasWatermarks);
  if (inputs.length === 0) return tile('Watermark', NOTHING, isTimeless(job) ? 'this job makes none' : 'not measured');
  const lowest = Math.min(...inputs.map((vertex) => vertex.watermark ?? -Infinity));
  if (!Number.isFinite(lowest)) return tile('Watermark', watermarkText(null, job), 'not every split has a time');
  const lag = job.now - lowest;
  const note = `${spanText(Math.abs(lag))} ${lag < 0 ? 'ahead of' : 'behind'} the clock`;
  return tile('Watermark', watermarkText(lowest, job), isEndOfTime(lowest) ? 'every window has fired' : note);
}

/** @param {string} label @param {'source' | 'sink'} kind @param {Job} job */
function trafficTile(label, kind, job) {
  const vertices = job.vertices.filter((vertex) => vertex.kind === kind);
  const total = sumOf(vertices, (vertex) => vertex.recordsIn);
  if (job.hasEnded) return tile(label, compactText(total), 'records');
  return tile(label, rateText(sumOf(vertices, (vertex) => vertex.rateIn)), `${countText(total)} in all`);
}

/** @param {Job} job */
function jobTiles(job) {
  const late = sumOf(job.vertices, (vertex) => vertex.late);
  const rejected = sumOf(job.vertices, (vertex) => vertex.rejected);
  const checkpoint = job.checkpoints.latest;
  const read = sumOf(job.vertices, (vertex) => (vertex.kind === 'source' ? vertex.recordsIn : 0));
  return html(
    'div',
    'tiles',
    trafficTile('Read', 'source', job),
    trafficTile('To all sinks', 'sink', job),
    watermarkTile(job),
    tile(
      'Late records',
      compactText(late),
      rejected > 0 ? `and ${countText(rejected)} rejected` : `${shareText(late / Math.max(read, 1))} of those read`,
      late + rejected > 0 ? 'warn' : 'plain',
    ),
    checkpoint
      ? tile(
          'Last checkpoint',
          spanText(checkpoint.duration),
          `${bytesText(checkpoint.bytes)}, ${spanText(job.now - checkpoint.triggered)} ago`,
        )
      : tile('Last checkpoint', NOTHING, 'none has completed'),
    tile(
      'Restarts',
      countText(job.restarts),
      pluralText(job.failures.length, 'recent failure'),
      job.restarts > 0 ? 'warn' : 'plain',
    ),
  );
}

/** @param {Job} job */
export function jobPage(job) {
  const top = [jobHeading(job), html('div', { id: 'findings' }, jobNotices(job))];
  if (!job.isDetailed) {
    return [
      ...top,
      job.hasEnded && emptyNote('This job ended before the JobManager last started, so its figures are gone.'),
    ];
  }
  return [
    ...top,
    jobTiles(job),
    graphCard(job),
    !isTimeless(job) && alignmentCard(job),
    html(
      'div',
      'pairs',
      throughputCard(job),
      !isTimeless(job) && [lagCard(job), disorderCard(job)],
      checkpointsCard(job),
    ),
    operatorsCard(job),
    failuresCard(job),
  ];
}
