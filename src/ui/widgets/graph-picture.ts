import type { Core } from 'cytoscape';
import { LANES, STAGES } from '../../engine/model/words';
import { themeColour } from '../state/theme';
import { LEGEND } from './Legend';

type Pen = OffscreenCanvasRenderingContext2D;

const SCALE = 2;
const MARGIN = 12;
const LINE = 26;
const LEGEND_WIDTH = 620;
const DASHES = { solid: [], dashed: [5, 3], dotted: [2, 2] };

function drawLanes(pen: Pen, left: number, laneWidth: number, height: number): void {
  pen.textAlign = 'center';
  pen.strokeStyle = themeColour('border');
  STAGES.forEach((stage, index) => {
    pen.strokeRect(left + index * laneWidth, MARGIN, laneWidth, height);
    pen.fillText(LANES[stage].toUpperCase(), left + (index + 0.5) * laneWidth, MARGIN + LINE / 2);
  });
  pen.textAlign = 'left';
}

function drawLegend(pen: Pen, y: number): void {
  let x = MARGIN;
  pen.lineWidth = 1.5;
  for (const { meaning, colour, line, isNode } of LEGEND) {
    pen.strokeStyle = themeColour(colour);
    pen.setLineDash(DASHES[line]);
    pen.stroke(new Path2D(isNode ? `M${x} ${y - 5}h18v10h-18z` : `M${x} ${y}h18`));
    pen.fillText(meaning, x + 24, y);
    x += pen.measureText(meaning).width + 38;
  }
}

/** The whole graph as a PNG that can be read on its own: with its lanes, its legend and what it leaves out. */
export async function graphPicture(cy: Core, leftOut: string | undefined): Promise<Blob> {
  const box = cy.elements().boundingBox();
  const lanesWidth = cy.width();
  const drawing = await createImageBitmap(cy.png({ output: 'blob', full: true, scale: SCALE }));
  const width = Math.max(lanesWidth, LEGEND_WIDTH) + 2 * MARGIN;
  const left = (width - lanesWidth) / 2;
  const bottom = LINE + box.h + 2 * MARGIN;
  const height = bottom + LINE * (leftOut ? 2 : 1);
  const canvas = new OffscreenCanvas(width * SCALE, Math.ceil(height) * SCALE);
  const pen = canvas.getContext('2d') as Pen;
  pen.fillStyle = themeColour('surface');
  pen.fillRect(0, 0, canvas.width, canvas.height);
  pen.scale(SCALE, SCALE);
  pen.fillStyle = themeColour('muted');
  pen.font = '11px "Inter Variable", system-ui, sans-serif';
  pen.textBaseline = 'middle';
  drawLanes(pen, left, lanesWidth / STAGES.length, bottom - MARGIN);
  pen.drawImage(drawing, left + box.x1, MARGIN + LINE, box.w, box.h);
  drawLegend(pen, bottom + LINE / 2);
  if (leftOut) pen.fillText(leftOut, MARGIN, bottom + LINE * 1.4, width - 2 * MARGIN);
  return canvas.convertToBlob();
}
