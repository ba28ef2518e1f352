import type { ReactNode } from "react";
import { scaffoldConfig } from "../../common/model/config/scaffold.ts";
import type { ConfigType } from "../../common/model/config/schema.ts";
import type { ConfigError } from "../../common/model/config/validate.ts";
import { Button, TextArea } from "../toolkit.tsx";
import { withDefaults } from "./config-edit.ts";
import { isUnreadable, withConfig, withYaml, type Draft } from "./draft.ts";
import { planForm } from "./form-plan.ts";
import { ErrorList } from "./form-view.tsx";

export function YamlView(props: {
  schema: ConfigType;
  draft: Draft;
  errors: ConfigError[];
  onChange: (draft: Draft) => void;
}): ReactNode {
  const { schema, draft, errors, onChange } = props;
  const fillDefaults = (): void => {
    const usual = planForm(schema, draft.config).filter(({ advanced }) => !advanced);
    const paths = usual.flatMap(({ fields }) => fields.map(({ path }) => path));
    onChange(withConfig(draft, withDefaults(schema, draft.config, paths)));
  };
  return (
    <div className="sections text-view">
      <div className="toolbar">
        <Button
          disabled={isUnreadable(draft)}
          onPress={() => onChange(withConfig(draft, scaffoldConfig(schema, draft.config)))}
        >
          Add required fields
        </Button>
        <Button disabled={isUnreadable(draft)} onPress={fillDefaults}>
          Fill in defaults
        </Button>
      </div>
      <TextArea
        label="Run config as YAML"
        rows={Math.max(8, draft.yaml.split("\n").length + 1)}
        value={draft.yaml}
        invalid={errors.length > 0}
        onChange={(yaml) => onChange(withYaml(draft, yaml))}
      />
      <ErrorList errors={errors} />
    </div>
  );
}
