import type { ReactNode } from "react";
import type { Series } from "./series.ts";

const height = 64;
const maxDots = 60;

/** One number over time. Positions are percentages, so it takes any width without measuring. */
export function Plot({ series }: { series: Series }): ReactNode {
  const { name, points } = series;
  const values = points.map(({ value }) => value);
  const [low, high] = [Math.min(...values), Math.max(...values)];
  const placed = points.map((point, position) => ({
    ...point,
    x: (position / (points.length - 1)) * 100,
    y: height * (high === low ? 0.5 : (high - point.value) / (high - low)),
  }));
  const range = high === low ? `always ${low}` : `${low} to ${high}`;
  return (
    <figure className="plot" data-tone="busy">
      <figcaption>
        {name} <span className="muted">{range}</span>
      </figcaption>
      <svg
        role="img"
        aria-label={`Plot of ${name}: ${points.length} values, ${range}`}
        height={height}
      >
        <svg viewBox={`0 0 100 ${height}`} preserveAspectRatio="none">
          <polyline points={placed.map(({ x, y }) => `${x},${y}`).join(" ")} />
        </svg>
        {placed.map(({ x, y, label, value }, position) => (
          <circle key={position} cx={`${x}%`} cy={y} r={points.length > maxDots ? 0.1 : 2.5}>
            <title>{`${label}: ${value}`}</title>
          </circle>
        ))}
      </svg>
      <div className="muted">
        <span>{points[0]?.label}</span>
        <span>{points.at(-1)?.label}</span>
      </div>
    </figure>
  );
}
