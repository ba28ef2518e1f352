// A receiver is known by a hash, since its URL may hold a secret.
export const webhookTables = `
  -- Runs whose outcome is owed to a receiver, even if the runner does not live to see it.
  create table webhook_runs (run text primary key, receiver text not null);

  create table webhooks (
    id text primary key,
    receiver text not null,
    at real not null,
    body text not null
  );
  `;
