// The choice of a person and a repository. It narrows the sidebar, the digest, search and usage.

import type { JSX } from "preact";
import { savePreference } from "../sidebar/state";
import type { TeamFilter, Word } from "../wire";
import { translate } from "../words";
import { team } from "./state";

export function TeamFilters(): JSX.Element | null {
  if (!team.value) return null;
  const { people, repositories, filter } = team.value;

  function change(changed: Partial<TeamFilter>): void {
    void savePreference({ kind: "filter_team", filter: { ...filter, ...changed } });
  }

  return (
    <div class="row team-filters">
      <Choice
        label="team-person"
        labelOfAll="team-everyone"
        options={people}
        chosen={filter.person}
        onChoose={(person) => change({ person })}
      />
      <Choice
        label="team-repository"
        labelOfAll="team-all-repositories"
        options={repositories}
        chosen={filter.repository}
        onChoose={(repository) => change({ repository })}
      />
    </div>
  );
}

type ChoiceProps = {
  label: Word;
  labelOfAll: Word;
  options: string[];
  chosen: string | null;
  onChoose: (option: string | null) => void;
};

function Choice({ label, labelOfAll, options, chosen, onChoose }: ChoiceProps): JSX.Element {
  return (
    <select
      class="cut"
      aria-label={translate(label)}
      data-chosen={chosen !== null || undefined}
      value={chosen ?? ""}
      onChange={(event) => onChoose(event.currentTarget.value || null)}
    >
      <option value="">{translate(labelOfAll)}</option>
      {options.map((option) => (
        <option key={option} value={option}>
          {option}
        </option>
      ))}
    </select>
  );
}
