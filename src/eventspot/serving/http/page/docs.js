// Draws the OpenAPI description as a plain reference.
import { call } from "./api.js";
import { element, fill, quiet } from "./dom.js";

const joined = (parts, between) => parts.flatMap((part, n) => (n ? [between, ...part] : part));
const bodyOf = (message) => message.content?.["application/json"]?.schema;

/** A type as text, with links to the named ones. */
function typeOf(schema) {
  if (schema.$ref) {
    const name = schema.$ref.split("/").at(-1);
    return [element("a", { href: `#${name}` }, name)];
  }
  if (schema.anyOf) return joined(schema.anyOf.map(typeOf), " or ");
  if (schema.prefixItems) return ["[", ...joined(schema.prefixItems.map(typeOf), ", "), "]"];
  if (schema.items) return ["list of (", ...typeOf(schema.items), ")"];
  if ("maximum" in schema) return [`${schema.type} from ${schema.minimum} to ${schema.maximum}`];
  if ("maxLength" in schema) return [`string of up to ${schema.maxLength} characters`];
  return [schema.type];
}

function entry(name, schema, description = "") {
  const type = schema ? element("code", {}, typeOf(schema)) : "";
  return [element("dt", {}, name), element("dd", {}, type, " ", description)];
}

function section(id, title, description, entries) {
  const heading = element("h2", {}, title);
  const list = element("dl", {}, entries.flat());
  return element("section", { id, class: "panel" }, heading, quiet(description ?? ""), list);
}

function operation(path, method, { operationId, description, requestBody, responses }) {
  const entries = Object.entries(responses).map(([status, response]) =>
    entry(status, bodyOf(response), response.description),
  );
  if (requestBody) entries.unshift(entry("Body", bodyOf(requestBody)));
  return section(operationId, `${method.toUpperCase()} ${path}`, description, entries);
}

function shape([name, { description, properties, required = [] }]) {
  const entries = Object.entries(properties).map(([field, schema]) =>
    entry(required.includes(field) ? field : `${field} (optional)`, schema, schema.description),
  );
  return section(name, name, description, entries);
}

const { paths, components } = await call("openapi.json");
const operations = Object.entries(paths).flatMap(([path, methods]) =>
  Object.entries(methods).map(([method, described]) => operation(path, method, described)),
);
const shapes = Object.entries(components.schemas).map(shape);
fill(document.querySelector("main"), [...operations, ...shapes]);
