import './lab.css';
import type { ReactNode } from 'react';
import { Segmented } from '../../widgets/Segmented';
import { DrillRoom } from './DrillRoom';
import { ExperimentRoom } from './experiment/ExperimentRoom';
import { LessonRoom } from './LessonRoom';
import { ProfileRoom } from './ProfileRoom';
import { openLab, ROOMS, type Room, useParam } from './place';

const VIEWS = { profiles: ProfileRoom, lessons: LessonRoom, experiment: ExperimentRoom, drill: DrillRoom };
const OPTIONS = Object.entries(ROOMS).map(([value, label]) => ({ value: value as Room, label }));

export default function Lab(): ReactNode {
  const asked = useParam('lab');
  const room = OPTIONS.find(({ value }) => value === asked)?.value ?? 'profiles';
  const View = VIEWS[room];
  return (
    <div className="lab">
      <div className="toolbar">
        <Segmented label="Part of the lab" value={room} options={OPTIONS} onChange={openLab} />
        <span className="grow" />
        <span className="muted truncate">
          {room === 'drill'
            ? 'The drill works on copies. Your case is not changed.'
            : 'Synthetic workflows, judged live by the engine that judges your logs.'}
        </span>
      </div>
      <View />
    </div>
  );
}
