import type { ReactNode } from "react";
import { keyWords } from "../../common/model/comparison-words.ts";
import { isShared, type TableDifference } from "../../common/model/comparison.ts";
import { Dropdown, IconButton } from "../toolkit.tsx";

export function KeyPicker(props: {
  table: TableDifference;
  onChange: (key: string[]) => void;
}): ReactNode {
  const { key, keyRepeats, columns } = props.table;
  const others = columns.filter((column) => isShared(column) && !key.includes(column.name));
  // A column's name may be any text, so the options go by place.
  const options = others.map(({ name }, at) => ({ value: String(at), text: name }));
  return (
    <div className="toolbar key-picker" role="group" aria-label="Key">
      <span className="muted">Key</span>
      {key.map((name) => (
        <span key={name} className="key-column">
          {name}
          <IconButton
            icon="close"
            label={`Take ${name} out of the key`}
            onPress={() => props.onChange(key.filter((each) => each !== name))}
          />
        </span>
      ))}
      {others.length > 0 && (
        <Dropdown
          label="Add a column to the key"
          value="none"
          options={[{ value: "none", text: "Add a column…" }, ...options]}
          onChange={(at) => {
            const column = others[Number(at)];
            if (column) props.onChange([...key, column.name]);
          }}
        />
      )}
      <span className="muted">
        {key.length === 0 ? keyWords.none : keyRepeats && keyWords.repeats}
      </span>
    </div>
  );
}
