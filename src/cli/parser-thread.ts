import { type MessagePort, parentPort } from 'node:worker_threads';
import { expose } from 'comlink';
import nodeEndpoint from 'comlink/dist/esm/node-adapter.mjs';
import { ParserThread } from '../engine/ingest/thread';
import { openHandle } from './file-bytes';

expose(new ParserThread(openHandle), nodeEndpoint(parentPort as MessagePort));
