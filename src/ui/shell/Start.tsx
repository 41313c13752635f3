import './start.css';
import { FileUp, FolderOpen, ShieldCheck } from 'lucide-react';
import type { ReactNode } from 'react';
import { Slot } from '../features/Slot';
import { Button } from '../widgets/Button';
import { chooseFiles, chooseFolder } from './FileIntake';
import { openSample } from './intake';
import { kindOf, SAMPLES } from './samples';

const STEPS = [
  ['Prompt', 'who asked'],
  ['Decision', 'what was approved'],
  ['Tool', 'what ran'],
  ['Effect', 'what happened'],
];

const firstSentence = (text: string): string => text.split(/(?<=\.”?) (?=[A-Z])/)[0];

export function Start(): ReactNode {
  return (
    <div className="start">
      <div className="start-main">
        <h2>Did the agent do what was approved?</h2>
        <p className="muted start-lede">
          Tracebind rebuilds each action from your logs and shows where it went astray, which receipts are
          missing, and the line that proves it.
        </p>
        <ol className="start-steps">
          {STEPS.map(([stage, meaning]) => (
            <li key={stage}>
              <strong>{stage}</strong>
              <span className="muted">{meaning}</span>
            </li>
          ))}
        </ol>
        <section className="drop-zone" aria-label="Drop zone">
          <h3>Drop logs, folders or a zip here, or paste</h3>
          <div className="row">
            <Button icon={FileUp} variant="primary" onClick={chooseFiles}>
              Choose files
            </Button>
            <Button icon={FolderOpen} onClick={chooseFolder}>
              Choose a folder
            </Button>
          </div>
          <p className="muted start-formats">
            Claude Code and Codex transcripts, MCP captures, OpenTelemetry, cloud, database and access logs,
            contract receipts, and any JSON or CSV that you map.
          </p>
        </section>
        <p className="row muted">
          <ShieldCheck aria-hidden /> Everything is read in this tab. No byte leaves this machine.
        </p>
        <Slot name="startOptions" />
      </div>
      <div className="start-side">
        <Slot name="startSection" />
        <section className="stack" aria-labelledby="samples-title">
          <h2 id="samples-title" className="section-title">
            Sample incidents
          </h2>
          <ul className="start-list">
            {SAMPLES.map((sample) => (
              <li key={sample.title}>
                <button type="button" title={sample.story} onClick={() => void openSample(sample)}>
                  <span className="row">
                    <strong className="grow">{sample.title}</strong>
                    <span className="tag">{kindOf(sample)}</span>
                  </span>
                  <span className="muted start-story">{firstSentence(sample.story)}</span>
                </button>
              </li>
            ))}
          </ul>
        </section>
      </div>
    </div>
  );
}
