import { expose } from 'comlink';
import { blobHost } from '../engine/ingest/host';
import { ParserThread } from '../engine/ingest/thread';

export class BrowserParser extends ParserThread {
  sha256(file: Blob): Promise<string> {
    return blobHost.sha256(file);
  }
}

expose(new BrowserParser(blobHost.open));
