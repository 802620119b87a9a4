// Builds and updates the document. A string only ever becomes a text node or an attribute's value, never markup.

/**
 * @typedef {Node | string | null | false} Child
 * @typedef {Record<string, string | number | boolean | (() => unknown)>} Attributes A function handles clicks.
 * @typedef {(Child | Child[])[]} Children
 */

/**
 * @template {HTMLElement | SVGElement} Made
 * @param {Made} element
 * @param {string | Attributes} attributes A string is the class.
 * @param {Children} children
 */
function filled(element, attributes, children) {
  for (const [name, value] of Object.entries(typeof attributes === 'string' ? { class: attributes } : attributes)) {
    if (typeof value === 'function') element.onclick = value;
    else if (value !== false && value !== '') setAttribute(element, name, value === true ? '' : String(value));
  }
  for (const child of children.flat()) if (child) element.append(child);
  return element;
}

/** @param {HTMLElement | SVGElement} element @param {string} name @param {string} value */
function setAttribute(element, name, value) {
  // The Content-Security-Policy forbids the attribute, and allows the property.
  if (name === 'style') element.style.cssText = value;
  else element.setAttribute(name, value);
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag @param {string | Attributes} attributes @param {Children} children
 */
export function html(tag, attributes, ...children) {
  return filled(document.createElement(tag), attributes, children);
}

/** @param {keyof SVGElementTagNameMap} tag @param {string | Attributes} attributes @param {Children} children */
export function svg(tag, attributes, ...children) {
  return filled(document.createElementNS('http://www.w3.org/2000/svg', tag), attributes, children);
}

/**
 * Makes `shown` look like `wanted`, and keeps every node that it can: focus, selections and scroll positions live there.
 * @param {ChildNode} shown @param {ChildNode} wanted
 */
export function morph(shown, wanted) {
  if (shown.nodeName !== wanted.nodeName) return shown.replaceWith(wanted);
  if (!isElement(shown) || !isElement(wanted)) {
    if (shown.nodeValue !== wanted.nodeValue) shown.nodeValue = wanted.nodeValue;
    return;
  }
  for (const name of shown.getAttributeNames()) if (!wanted.hasAttribute(name)) shown.removeAttribute(name);
  for (const { name, value } of wanted.attributes) {
    if (shown.getAttribute(name) !== value) setAttribute(shown, name, value);
  }
  shown.onclick = wanted.onclick;

  const [shownChildren, wantedChildren] = [[...shown.childNodes], [...wanted.childNodes]];
  wantedChildren.forEach((child, at) => (shownChildren[at] ? morph(shownChildren[at], child) : shown.append(child)));
  for (const extra of shownChildren.slice(wantedChildren.length)) extra.remove();
}

/** @param {Node} node */
function isElement(node) {
  return node instanceof HTMLElement || node instanceof SVGElement;
}
