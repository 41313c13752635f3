import { ready } from '../processes';
import { scenarioNamed } from '../scenarios';
import { Agent } from './agent';
import { connect } from './connection';
import { flushSpans } from './telemetry';

const { client, close } = await connect();

ready('', {
  async answer({ id, gate }: { id: string; gate: string }): Promise<string[]> {
    const agent = new Agent(client, gate);
    await scenarioNamed(id).play(agent);
    return agent.traces;
  },
  stop: () => Promise.all([close(), flushSpans()]),
});
