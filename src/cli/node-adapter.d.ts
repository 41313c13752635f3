// comlink ships types for this module, but under a name that module resolution does not find.
declare module 'comlink/dist/esm/node-adapter.mjs' {
  export default function nodeEndpoint(port: object): import('comlink').Endpoint;
}
