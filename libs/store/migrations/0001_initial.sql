-- Keys compare as bytes (COLLATE "C"). There are no foreign keys: each would cost a look-up for
-- every row, and rows that belong together are only ever written together. `holdfast audit` checks.

CREATE TABLE resources (
  id               text COLLATE "C" PRIMARY KEY,
  kind             text NOT NULL,
  currency         text NOT NULL,
  name             text,
  capacity         bigint NOT NULL,
  host_id          text COLLATE "C",
  max_per_customer bigint,
  sales_start_at   timestamptz,
  sales_end_at     timestamptz,
  starts_at        timestamptz,
  price_base       bigint NOT NULL,
  included_minutes bigint NOT NULL,
  price_unit       bigint NOT NULL,
  unit_minutes     bigint NOT NULL,
  hold_seconds     bigint NOT NULL,
  takes_capacity   text NOT NULL,
  deposit_bps      bigint NOT NULL,
  fee_bps          bigint NOT NULL,
  cancel_penalties text NOT NULL,  -- JSON: [[within_seconds or null, bps], ...]
  taken            bigint NOT NULL,
  likes            bigint NOT NULL,
  version          bigint NOT NULL,
  last_event       bigint NOT NULL,
  created_at       timestamptz NOT NULL,
  CONSTRAINT never_oversold CHECK (taken BETWEEN 0 AND capacity)
) WITH (fillfactor = 50);
CREATE INDEX resources_by_time ON resources (created_at, id);

-- From `at` until the next step, `taken` units of a timed resource are taken.
CREATE TABLE occupancy (
  resource_id text COLLATE "C",
  at          timestamptz,
  taken       bigint NOT NULL CHECK (taken >= 0),
  PRIMARY KEY (resource_id, at)
);

CREATE TABLE likes (
  resource_id text COLLATE "C",
  customer_id text COLLATE "C",
  PRIMARY KEY (resource_id, customer_id)
);

CREATE TABLE coupons (
  id              text COLLATE "C" PRIMARY KEY,
  stock           bigint NOT NULL,
  discount_bps    bigint,
  discount_amount bigint,
  currency        text,
  resource_ids    text NOT NULL,  -- JSON: a list, empty for all
  starts_at       timestamptz,
  ends_at         timestamptz,
  claimed         bigint NOT NULL,
  last_event      bigint NOT NULL,
  created_at      timestamptz NOT NULL,
  CONSTRAINT never_over_issued CHECK (claimed BETWEEN 0 AND stock)
) WITH (fillfactor = 50);
CREATE INDEX coupons_by_time ON coupons (created_at, id);

CREATE TABLE claims (
  coupon_id   text COLLATE "C",
  customer_id text COLLATE "C",
  held_by     text COLLATE "C",  -- the open or counted payment that uses it
  created_at  timestamptz NOT NULL,
  PRIMARY KEY (coupon_id, customer_id)
);
CREATE INDEX claims_by_customer ON claims (customer_id, created_at, coupon_id);

-- Ids sort by creation time, so no index needs created_at.
CREATE TABLE reservations (
  id               uuid PRIMARY KEY,
  customer_id      text COLLATE "C" NOT NULL,
  host_id          text COLLATE "C",
  status           text COLLATE "C" NOT NULL,
  currency         text NOT NULL,
  amount           bigint NOT NULL,
  deposit          bigint NOT NULL,
  hold_seconds     bigint NOT NULL,
  takes_capacity   text NOT NULL,
  deposit_bps      bigint NOT NULL,
  fee_bps          bigint NOT NULL,
  cancel_penalties text NOT NULL,
  starts_at        timestamptz,
  self_service     boolean NOT NULL,
  expires_at       timestamptz,
  cancelled_by     text,
  cancel_reason    text,
  customer_refund  bigint,  -- these five are the settlement
  host_refund      bigint,
  host_share       bigint,
  customer_share   bigint,
  platform_share   bigint,
  metadata         text NOT NULL,
  version          bigint NOT NULL,
  last_event       bigint NOT NULL,
  created_at       timestamptz NOT NULL
);
CREATE INDEX reservations_by_customer ON reservations (customer_id, status, id);
CREATE INDEX reservations_by_host ON reservations (host_id, status, id) WHERE host_id IS NOT NULL;
CREATE INDEX reservations_by_status ON reservations (status, id);
CREATE INDEX reservations_due ON reservations (expires_at) WHERE status = 'pending';

CREATE TABLE reservation_items (
  reservation_id   uuid,
  position         bigint,
  customer_id      text COLLATE "C" NOT NULL,
  stage            text COLLATE "C" NOT NULL,  -- the status, but 'live' if pending or confirmed
  resource_id      text COLLATE "C" NOT NULL,
  kind             text NOT NULL,
  quantity         bigint NOT NULL,
  starts_at        timestamptz,
  ends_at          timestamptz,
  price_base       bigint,  -- these four for a metered stay
  included_minutes bigint,
  price_unit       bigint,
  unit_minutes     bigint,
  held_from        timestamptz,  -- when its units are taken: infinite unless timed, null if never
  held_until       timestamptz,
  PRIMARY KEY (reservation_id, position)
);
CREATE INDEX items_by_resource ON reservation_items (resource_id, stage, reservation_id);
CREATE INDEX items_held ON reservation_items (customer_id, resource_id, held_until)
  WHERE held_until IS NOT NULL;

CREATE TABLE payments (
  reservation_id      uuid NOT NULL,
  position            bigint NOT NULL,
  merchant_uid        text COLLATE "C" PRIMARY KEY,
  purpose             text NOT NULL,
  provider            text COLLATE "C" NOT NULL,
  status              text COLLATE "C" NOT NULL,
  amount              bigint NOT NULL,
  currency            text NOT NULL,
  discount            bigint NOT NULL,
  coupon_id           text COLLATE "C",
  received            bigint,
  received_currency   text,
  counted             boolean NOT NULL,
  paid_at             timestamptz,
  failure             text,
  provider_payment_id text COLLATE "C",
  checkout            text,
  voiding             text NOT NULL,
  host_credit         bigint NOT NULL,  -- credited at settlement, less later refunds
  customer_credit     bigint NOT NULL,
  platform_credit     bigint NOT NULL,
  excess              bigint NOT NULL,  -- taken back by the provider beyond what was received
  due_at              timestamptz,      -- the next call to the provider
  claimed             boolean NOT NULL,
  failures            bigint NOT NULL,
  created_at          timestamptz NOT NULL
);
CREATE UNIQUE INDEX payments_by_reservation ON payments (reservation_id, position);
CREATE INDEX payments_by_status ON payments (provider, status, created_at, merchant_uid);
CREATE INDEX payments_by_provider_id ON payments (provider_payment_id)
  WHERE provider_payment_id IS NOT NULL;
CREATE INDEX payments_due ON payments (provider, (received IS NOT NULL), due_at)
  WHERE due_at IS NOT NULL;

CREATE TABLE refunds (
  reservation_id     uuid,
  merchant_uid       text COLLATE "C",
  position           bigint,
  id                 text COLLATE "C" NOT NULL,
  amount             bigint NOT NULL CHECK (amount >= 0),
  status             text COLLATE "C" NOT NULL,
  reason             text,
  failure            text,
  attempt            bigint NOT NULL,
  sends              bigint NOT NULL,
  balance_before     bigint NOT NULL,
  provider_refund_id text,
  by_hand            boolean NOT NULL,
  created_at         timestamptz NOT NULL,
  finished_at        timestamptz,
  PRIMARY KEY (reservation_id, merchant_uid, position)
);
CREATE INDEX refunds_by_status ON refunds (status, created_at, id);

-- The providers' own records of refunds and lost disputes, as last seen.
CREATE TABLE observed_refunds (
  reservation_id     uuid,
  merchant_uid       text COLLATE "C",
  position           bigint,
  provider_refund_id text NOT NULL,
  reference          text,
  amount             bigint NOT NULL,
  status             text NOT NULL,
  failure            text,
  PRIMARY KEY (reservation_id, merchant_uid, position)
);

-- Payments with news that could not be applied. Apart from `payments`, so that it needs no lock.
CREATE TABLE payment_hints (
  merchant_uid text COLLATE "C" PRIMARY KEY,
  provider     text COLLATE "C" NOT NULL,
  due_at       timestamptz NOT NULL
);
CREATE INDEX payment_hints_due ON payment_hints (provider, due_at);

-- Spaces the background calls of all replicas to one provider.
CREATE UNLOGGED TABLE provider_budgets (
  provider text PRIMARY KEY,
  spent_to timestamptz NOT NULL
);

-- Only there to be locked, and to number events. Made by an account's first payout.
CREATE TABLE accounts (
  name       text COLLATE "C" PRIMARY KEY,
  last_event bigint NOT NULL
);

CREATE TABLE payouts (
  id         uuid PRIMARY KEY,
  account    text COLLATE "C" NOT NULL,
  amount     bigint NOT NULL,
  currency   text NOT NULL,
  reference  text COLLATE "C" NOT NULL UNIQUE,
  created_at timestamptz NOT NULL
);
CREATE INDEX payouts_by_account ON payouts (account, id);

CREATE TABLE ledger_entries (
  id             bigint GENERATED ALWAYS AS IDENTITY (CACHE 1),
  account        text COLLATE "C",
  amount         bigint NOT NULL,
  currency       text COLLATE "C",
  reservation_id uuid,
  merchant_uid   text COLLATE "C",
  time           timestamptz,
  PRIMARY KEY (account, currency, time, id)
);

-- Each commit's entries, summed, until a background job folds them into the checkpoints. Commits
-- do not land in time order, so a checkpoint cannot simply stand for all that is before it.
CREATE TABLE ledger_unfolded (
  account  text COLLATE "C" NOT NULL,
  currency text COLLATE "C" NOT NULL,
  time     timestamptz NOT NULL,
  amount   numeric NOT NULL
) WITH (autovacuum_vacuum_scale_factor = 0, autovacuum_vacuum_threshold = 5000,
        vacuum_truncate = false);
CREATE INDEX ledger_unfolded_by_account ON ledger_unfolded (account, currency);

-- `balance` is the sum of the folded entries up to and including `through`.
CREATE TABLE ledger_checkpoints (
  account  text COLLATE "C",
  currency text COLLATE "C",
  through  timestamptz,
  balance  numeric NOT NULL,
  PRIMARY KEY (account, currency, through)
);

-- Each account and currency that has a checkpoint.
CREATE TABLE ledger_accounts (
  account    text COLLATE "C",
  currency   text COLLATE "C",
  created_at timestamptz NOT NULL,
  PRIMARY KEY (account, currency)
);

-- Each currency that an account has entries in.
CREATE FUNCTION account_currencies(name text) RETURNS SETOF text LANGUAGE sql STABLE AS $$
  SELECT currency FROM ledger_accounts WHERE account = name
   UNION
  SELECT currency FROM ledger_unfolded WHERE account = name
$$;

-- A checkpoint, what it has not folded yet, and the entries after it.
CREATE FUNCTION account_balance(name text, code text, as_of timestamptz) RETURNS numeric
LANGUAGE plpgsql STABLE AS $$
DECLARE
  last record;
BEGIN
  SELECT through, balance INTO last FROM ledger_checkpoints
   WHERE account = name AND currency = code AND through <= as_of
   ORDER BY through DESC LIMIT 1;
  RETURN coalesce(last.balance, 0)
    + (SELECT coalesce(sum(amount), 0) FROM ledger_unfolded
        WHERE account = name AND currency = code AND time <= last.through)
    + (SELECT coalesce(sum(amount), 0) FROM ledger_entries
        WHERE account = name AND currency = code
          AND time > coalesce(last.through, '-infinity') AND time <= as_of);
END
$$;

-- Kept for good. A large toast_tuple_target spares ordinary rows the cost of compression.
CREATE TABLE events (
  batch       bigint NOT NULL,
  subject     text COLLATE "C",
  sequence    bigint,
  id          uuid NOT NULL,
  type        text NOT NULL,
  time        timestamptz NOT NULL,
  traceparent text,
  data        text NOT NULL,
  PRIMARY KEY (subject, sequence)
) WITH (toast_tuple_target = 8160);
CREATE INDEX events_by_batch ON events (batch);

-- One row for each commit whose events Kafka has not acknowledged. The id is drawn while the
-- subjects are locked, and never cached, so it orders each subject's events.
CREATE TABLE outbox (
  id         bigint GENERATED ALWAYS AS IDENTITY (CACHE 1) PRIMARY KEY,
  created_at timestamptz NOT NULL DEFAULT now()
) WITH (autovacuum_vacuum_scale_factor = 0, autovacuum_vacuum_threshold = 5000,
        vacuum_truncate = false);

-- Replies to requests with an Idempotency-Key. `key` is a hash of the caller and its key, and
-- `fingerprint` one of the path and the body.
CREATE TABLE replies (
  key         uuid PRIMARY KEY,
  fingerprint uuid NOT NULL,
  status      bigint NOT NULL,
  body        text NOT NULL,
  provisional boolean NOT NULL,
  created_at  timestamptz NOT NULL,
  subject     text COLLATE "C",  -- if set, the body is this event's data
  sequence    bigint
) WITH (toast_tuple_target = 8160);
CREATE INDEX replies_by_time ON replies (created_at);
