import { parentPort, workerData } from 'node:worker_threads';
import { fileHash } from './file-hash';

parentPort?.postMessage(await fileHash(workerData));
