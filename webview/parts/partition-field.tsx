import type { ReactNode } from "react";
import { Dropdown, IconButton, TextField } from "../toolkit.tsx";

// Past this many, typing a key is quicker than finding it.
const maxListed = 200;

/** Chooses one of `keys`, which come oldest first. The value may be half typed, so check it. */
export function PartitionField(props: {
  keys: string[];
  value: string;
  onChange: (key: string) => void;
}): ReactNode {
  const { keys, value, onChange } = props;
  const at = keys.indexOf(value);
  const stepper = (icon: string, label: string, key: string | undefined): ReactNode => (
    <IconButton
      {...{ icon, label }}
      spent={key === undefined}
      onPress={() => onChange(key ?? value)}
    />
  );
  return (
    <div className="toolbar partition-field">
      {keys.length <= maxListed && at >= 0 ? (
        <Dropdown
          label="Partition"
          {...{ value, onChange }}
          options={keys.toReversed().map((key) => ({ value: key, text: key }))}
        />
      ) : (
        <TextField label="Partition" {...{ value, onChange }} invalid={at < 0} />
      )}
      {stepper("chevron-left", "Previous partition", keys[at - 1])}
      {stepper("chevron-right", "Next partition", keys[at + 1])}
    </div>
  );
}
