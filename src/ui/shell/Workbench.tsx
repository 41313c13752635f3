import './workbench.css';
import { ChevronDown } from 'lucide-react';
import type { ReactNode } from 'react';
import { Group, Panel, Separator } from 'react-resizable-panels';
import type { Panel as PanelInfo } from '../features/feature';
import { panels } from '../features/registry';
import { Slot } from '../features/Slot';
import { useSummary } from '../queries/case';
import { setView, useView } from '../state/view';
import { Boundary } from '../widgets/Boundary';
import { Button } from '../widgets/Button';
import { ChainFilters } from './ChainFilters';
import { ChainList } from './ChainList';
import { Inspector } from './Inspector';
import { SampleStory } from './SampleStory';
import { TabList, TabPanel } from './Tabs';

export default function Workbench(): ReactNode {
  const summary = useSummary();
  const tabId = useView((view) => view.tab);
  const drawerId = useView((view) => view.drawer);
  const isInspecting = useView((view) => view.event !== undefined || view.record !== undefined);
  if (!summary) return null;
  const shown = (kind: 'tabs' | 'drawers'): PanelInfo[] =>
    panels(kind).filter(({ isShown }) => isShown?.(summary) ?? true);
  const [tabs, drawers] = [shown('tabs'), shown('drawers')];
  const tab = tabs.find(({ id }) => id === tabId) ?? tabs[0];
  const drawer = drawers.find(({ id }) => id === drawerId);
  const drawerBar = (
    <div className="drawer-bar">
      <TabList
        label="Drawer"
        panels={drawers}
        current={drawer}
        summary={summary}
        onChoose={(id) => setView({ drawer: id === drawerId ? undefined : id })}
      />
      {drawer && (
        <Button
          icon={ChevronDown}
          variant="quiet"
          label="Close the drawer"
          onClick={() => setView({ drawer: undefined })}
        />
      )}
    </div>
  );

  return (
    <div className="workbench">
      <Slot name="strip" />
      <Group orientation="horizontal" className="grow">
        <Panel
          id="list"
          className="pane"
          defaultSize={300}
          minSize={260}
          maxSize="45%"
          groupResizeBehavior="preserve-pixel-size"
        >
          <ChainFilters summary={summary} />
          <ChainList isOneDay={summary.isOneDay} />
          <SampleStory />
        </Panel>
        <Separator className="divider" aria-label="Resize the chain list" />
        <Panel id="middle" minSize={480}>
          <div className="beside">
            <div className="pane grow">
              <Group orientation="vertical" className="grow">
                <Panel id="view" className="pane" minSize={120}>
                  <TabList
                    label="Views"
                    panels={tabs}
                    current={tab}
                    summary={summary}
                    onChoose={(id) => setView({ tab: id })}
                  />
                  <TabPanel panel={tab} />
                </Panel>
                {drawer && <Separator className="divider" aria-label="Resize the drawer" />}
                {drawer && (
                  <Panel id="drawer" className="pane" defaultSize="48%" minSize={140}>
                    {drawerBar}
                    <TabPanel panel={drawer} />
                  </Panel>
                )}
              </Group>
              {!drawer && drawerBar}
            </div>
            {isInspecting && (
              <Boundary>
                <Inspector />
              </Boundary>
            )}
          </div>
        </Panel>
      </Group>
    </div>
  );
}
