// The table of operators, each of which unfolds into its subtasks.

import { html } from './dom.js';
import { card, emptyNote, meter, named, pill, table } from './parts.js';
import { watermarkText } from './times.js';
import { view, viewChanged } from './view.js';
import { NOTHING, bytesText, countText, rateText, sumOf } from './words.js';

/**
 * @import { Activity, Job, Subtask, Vertex } from './types.js'
 * @import { Child } from './dom.js'
 * @typedef {{label: Child[], vertex: Vertex, activity: Activity, subtasks: Subtask[]}} Row
 */

/** @param {Job} job @param {number} index */
export function unfoldOperator(job, index) {
  view.unfolded.add(`${job.id}/${index}`);
  viewChanged();
  document.getElementById(`operator-${index}`)?.scrollIntoView({ block: 'center', behavior: 'smooth' });
}

/** @param {Job} job @returns {Row[]} */
function operatorRows(job) {
  return job.vertices.flatMap((vertex, index) => {
    const key = `${job.id}/${index}`;
    const isUnfolded = view.unfolded.has(key);
    const onclick = () => {
      if (!view.unfolded.delete(key)) view.unfolded.add(key);
      viewChanged();
    };
    const attributes = { id: `operator-${index}`, class: 'fold', 'aria-expanded': String(isUnfolded), onclick };
    const label = [html('button', attributes, named(vertex.name), html('small', '', `×${vertex.parallelism}`))];
    const subtaskRows = (isUnfolded ? vertex.subtasks : []).map((subtask, number) => ({
      label: [
        html('span', 'subtask', `subtask ${number}`, !job.isLocal && html('small', '', subtask.taskManager)),
        subtask.idle && pill('idle', 'plain'),
      ],
      vertex,
      activity: subtask,
      subtasks: [subtask],
    }));
    return [{ label, vertex, activity: vertex, subtasks: vertex.subtasks }, ...subtaskRows];
  });
}

/** @param {Job} job */
function operatorTable(job) {
  /** @param {number} total @param {number} rate */
  const traffic = (total, rate) => [countText(total), !job.hasEnded && html('small', 'rate', rateText(rate))];
  /** @param {number} number @param {(number: number) => string} textOf */
  const ifAny = (number, textOf = countText) => (number > 0 ? textOf(number) : NOTHING);
  /** @param {Activity} activity */
  const load = ({ busy, backpressured }) => [
    meter({ busy, backpressured }),
    `${Math.round(100 * busy)}% / ${Math.round(100 * backpressured)}%`,
  ];
  return table(operatorRows(job), [
    { title: 'Operator', cell: (row) => row.label },
    {
      title: 'Records in',
      isNumber: true,
      cell: ({ vertex, activity }) =>
        vertex.kind === 'source' ? NOTHING : traffic(activity.recordsIn, activity.rateIn),
    },
    {
      title: 'Records out',
      isNumber: true,
      cell: ({ vertex, activity }) =>
        vertex.kind === 'sink' ? NOTHING : traffic(activity.recordsOut, activity.rateOut),
    },
    { title: 'Late', isNumber: true, cell: (row) => ifAny(row.activity.late) },
    {
      title: 'Watermark',
      isNumber: true,
      cell: ({ activity }) => (activity.watermark === null ? NOTHING : watermarkText(activity.watermark, job)),
    },
    { title: 'Busy / backpressured', cell: (row) => (job.hasEnded ? NOTHING : load(row.activity)) },
    { title: 'Open windows', isNumber: true, cell: (row) => ifAny(sumOf(row.subtasks, (each) => each.openWindows)) },
    {
      title: 'State',
      isNumber: true,
      cell: (row) =>
        ifAny(
          sumOf(row.subtasks, (each) => each.stateBytes),
          bytesText,
        ),
    },
  ]);
}

/** The job's own counters and gauges. @param {Job} job */
function userMetricTable(job) {
  const rows = job.vertices.flatMap((vertex) => {
    const metrics = vertex.subtasks.flatMap((subtask) => subtask.userMetrics);
    return [...Map.groupBy(metrics, (metric) => metric.name)].map(([name, values]) => ({ name, vertex, values }));
  });
  /** @param {number | null} value */
  const valueText = (value) => (value === null || Number.isNaN(value) ? NOTHING : countText(value));
  return (
    rows.length > 0 &&
    table(rows, [
      { title: 'Metric of the job', cell: (row) => named(row.name) },
      { title: 'Operator', cell: (row) => named(row.vertex.name) },
      { title: 'By subtask', cell: (row) => named(row.values.map(({ value }) => valueText(value)).join(' · ')) },
      { title: 'Sum', isNumber: true, cell: (row) => valueText(sumOf(row.values, ({ value }) => value ?? NaN)) },
    ])
  );
}

/** @param {Job} job */
export function operatorsCard(job) {
  const content =
    job.vertices.length > 0 ? [operatorTable(job), userMetricTable(job)] : emptyNote('None is deployed yet.');
  return card('operators', 'Operators', null, content);
}
