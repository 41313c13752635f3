import { type MessagePort, parentPort } from 'node:worker_threads';
import { expose } from 'comlink';
import nodeEndpoint from 'comlink/dist/esm/node-adapter.mjs';
import { supplyDigests } from '../engine/ingest/digests';
import { ParserThread } from '../engine/ingest/thread';
import { openHandle } from './file-bytes';
import { nodeDigests } from './node-digests';

supplyDigests(nodeDigests);
expose(new ParserThread(openHandle), nodeEndpoint(parentPort as MessagePort));
