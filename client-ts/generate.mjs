// Prints src/schema.ts, from the OpenAPI file that it is given in JSON. `make client-types` runs it.
import { readFileSync } from "node:fs";

import openapiTS, { astToString } from "openapi-typescript";
import ts from "typescript";

const schema = JSON.parse(readFileSync(process.argv[2], "utf8"));
const routes = Object.entries(schema.paths).map(([path, methods]) => [path.replace("/api/v1", ""), methods]);
schema.paths = Object.fromEntries(routes);

const textRoutes = new Set();
for (const [route, methods] of routes) {
  for (const operation of Object.values(methods)) {
    // With no id, an operation is written in its place. Errors are thrown, so they are no part of an answer's type.
    delete operation.operationId;
    delete operation.responses.default;
    for (const response of Object.values(operation.responses)) {
      delete response.description;
      if (Object.values(response.content ?? {}).some((media) => media.schema.type === "string")) textRoutes.add(route);
    }
  }
}

/** What a route lacks, or that an answer can have headers. */
function isFiller(node) {
  if (!ts.isPropertySignature(node)) return false;
  if (ts.isTypeLiteralNode(node.type) && ["parameters", "headers"].includes(node.name.text)) {
    return node.type.members.every((member) => ts.isIndexSignatureDeclaration(member) || isFiller(member));
  }
  return node.type.kind === ts.SyntaxKind.NeverKeyword;
}

/** The output is committed, so it is cut to a third of its lines. */
function shorten(node) {
  if (isFiller(node)) return undefined;
  const shorter = ts.visitEachChild(node, shorten, undefined);
  const fitsOneLine = ts.isTypeLiteralNode(shorter) && /^[^*]{0,250}$/.test(astToString(shorter).replace(/\s+/g, " "));
  return fitsOneLine ? ts.setEmitFlags(shorter, ts.EmitFlags.SingleLine) : shorter;
}

function shortenComment(_, indent, comment) {
  const text = comment.replace(/\n *\*|@description|@enum {.*}|Format: \S+/g, " ").replace(/\s+/g, " ").trim();
  return text && `${indent}/** ${text} */\n`;
}

// Left alone, it requires a request's field if that has a default, and allows no key in an object of unstated shape.
const types = await openapiTS(schema, { defaultNonNullable: false, emptyObjectsUnknown: true, silent: true });
const source = astToString(types.filter((node) => ["paths", "components"].includes(node.name.text)).map(shorten))
  .replace(/^( *)\/\*\*(.*?)\*\/\n/gms, shortenComment)
  .replace(/^ +/gm, (indent) => indent.slice(indent.length / 2));

console.log(`// Generated from the OpenAPI schema by \`make client-types\`. Do not edit.

/** The routes that can answer with something other than JSON. */
export const TEXT_ROUTES = ${JSON.stringify([...textRoutes])};

${source.trim()}`);
