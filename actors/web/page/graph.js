// The job graph, with each operator's rates, watermark and backpressure.

import { html, svg } from './dom.js';
import { BOX, layOut } from './graph_layout.js';
import { unfoldOperator } from './operators.js';
import { card, emptyNote, legend, meter, named } from './parts.js';
import { watermarkText } from './times.js';
import { NOTHING, compactText, countText, rateText } from './words.js';

/**
 * @import { Edge, Job, Vertex } from './types.js'
 * @import { Place } from './graph_layout.js'
 */

/** A graph that would have to shrink further scrolls instead. */
const SMALLEST_SCALE = 0.72;
const MARGIN = 4;

/** @param {Edge} edge @param {Place[]} route @param {Job} job */
function edgeLine(edge, route, job) {
  const steps = route.slice(1).map((place, at) => {
    const from = { x: route[at].x + BOX.width, y: route[at].y };
    const middle = (from.x + place.x) / 2 - 3;
    return `${at === 0 ? 'M' : 'L'}${from.x} ${from.y}C${middle} ${from.y} ${middle} ${place.y} ${place.x - 6} ${place.y}`;
  });
  const end = route[route.length - 1];
  const isHeldUp = !job.hasEnded && job.vertices[edge.from].backpressured > 0.5;
  return svg(
    'g',
    `edge ${edge.shuffles ? 'shuffle' : ''} ${edge.isSideOutput ? 'side' : ''} ${isHeldUp ? 'held-up' : ''}`,
    svg('path', { d: steps.join('') }),
    svg('polygon', { points: `${end.x - 8},${end.y - 4.5} ${end.x},${end.y} ${end.x - 8},${end.y + 4.5}` }),
  );
}

/** @param {Vertex} vertex @param {Job} job */
function trafficText(vertex, job) {
  const showsTotals = job.hasEnded && vertex.kind !== 'sink';
  const [taken, sent] = showsTotals
    ? [vertex.recordsIn, vertex.recordsOut].map(compactText)
    : [vertex.rateIn, vertex.rateOut].map(rateText);
  return { source: sent, operator: `${taken} → ${sent}`, sink: taken }[vertex.kind];
}

/** @param {number} index @param {Place} place @param {Job} job */
function operatorBox(index, place, job) {
  const vertex = job.vertices[index];
  const isBlamed = job.findings.some((finding) => finding.isWarning && finding.vertex === index);
  /** @param {string} label @param {string} text */
  const line = (label, text) => html('span', 'line', html('small', '', label), text);
  const watermark = vertex.watermark === null ? NOTHING : watermarkText(vertex.watermark, job);
  const box = html(
    'button',
    { class: `box ${isBlamed ? 'blamed' : ''}`, onclick: () => unfoldOperator(job, index) },
    html('span', 'line title', named(vertex.name), html('small', '', `×${vertex.parallelism}`)),
    line({ source: 'reads', operator: 'records', sink: 'writes' }[vertex.kind], trafficText(vertex, job)),
    vertex.kind === 'sink'
      ? line('in all', countText(vertex.recordsIn))
      : line(watermark.length > 12 ? 'at' : 'watermark', watermark),
    meter(job.hasEnded ? {} : { busy: vertex.busy, backpressured: vertex.backpressured }),
  );
  return svg('foreignObject', { x: place.x, y: place.y - BOX.height / 2, ...BOX }, box);
}

/** @param {Job} job */
export function graphCard(job) {
  if (job.vertices.length === 0)
    return card('graph', 'Job graph', null, emptyNote('The job has not been deployed yet.'));
  const { boxes, routes, width, height } = layOut(job.vertices.length, job.edges);
  const [fullWidth, fullHeight] = [width + 2 * MARGIN, height + 2 * MARGIN];
  const drawing = svg(
    'svg',
    {
      viewBox: `${-MARGIN} ${-MARGIN} ${fullWidth} ${fullHeight}`,
      style: `max-width:${fullWidth}px;min-width:${fullWidth * SMALLEST_SCALE}px`,
    },
    job.edges.map((edge, at) => edgeLine(edge, routes[at], job)),
    boxes.map((place, index) => operatorBox(index, place, job)),
  );
  const legends = [
    legend('busy', 'busy'),
    legend('backpressured', 'backpressured'),
    job.edges.some((edge) => edge.shuffles) && legend('stroke shuffle', 'shuffle'),
    job.edges.some((edge) => edge.isSideOutput) && legend('stroke side', 'side output'),
  ];
  return card('graph', 'Job graph', legends, html('div', 'scroller', drawing));
}
