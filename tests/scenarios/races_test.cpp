#include <future>
#include <set>
#include <thread>

#include <gtest/gtest.h>

#include "support/stack.hpp"
#include "support/steps.hpp"

namespace holdfast::scenarios {
namespace {

std::string person(int number) {
  return "person-" + std::to_string(number);
}

TEST(Races, TenOfTwentyCarsGetInAndOneMoreWhenOneLeaves) {
  const Resource park({{"kind", "metered"}, {"capacity", 10}});
  const auto arrivals = at_once(20, [&](int car) { return park.try_reserve(person(car)); });
  expect(tally(arrivals), {{"201", 10}, {"sold_out", 10}});

  Reservation{winner(arrivals)}.does("complete");
  expect(tally(at_once(10, [&](int car) { return park.try_reserve(person(20 + car)); })),
         {{"201", 1}, {"sold_out", 9}});
  park.is({{"available", 0}});
}

TEST(Races, OnePlateNeverEntersTwice) {
  const Resource park({{"kind", "metered"}, {"capacity", 10}, {"max_per_customer", 1}});
  const auto arrivals = at_once(20, [&](int) { return park.try_reserve("12가3456"); });
  expect(tally(arrivals), {{"201", 1}, {"customer_limit", 19}});

  Reservation{winner(arrivals)}.does("complete");
  expect(park.try_reserve("12가3456"), "201");
}

TEST(Races, AHundredCouponsGoToAHundredCustomers) {
  const Coupon coupon({{"stock", 100}});
  std::multiset<std::string> owners;
  for (const Reply& reply : at_once(2000, [&](int i) { return coupon.try_claim(person(i / 2)); })) {
    if (reply.ok()) {
      owners.insert(reply.json()["customer_id"].text());
    } else if (reply.outcome() != "already_claimed") {
      expect(reply, "sold_out");
    }
  }
  EXPECT_EQ(owners.size(), 100U);
  for (const std::string& owner : owners) EXPECT_EQ(owners.count(owner), 1U) << owner;
  coupon.is({{"available", 0}});
}

TEST(Races, EveryLikeAndUnlikeCounts) {
  const Resource show;
  const auto like = [&](const std::string& method, int fan) {
    return admin().send(method, show.path + "/likes/" + person(fan));
  };
  expect(tally(at_once(1000, [&](int fan) { return like("PUT", fan); })), {{"200", 1000}});
  expect(like("PUT", 0).json(), {{"liked", true}, {"likes", 1000}});

  expect(tally(at_once(500, [&](int fan) { return like("DELETE", fan); })), {{"200", 500}});
  expect(like("DELETE", 0).json(), {{"liked", false}, {"likes", 500}});
  show.is({{"likes", 500}});
}

TEST(Races, TheFirstFullyPaidBookingGetsThePetSitter) {
  for_each(providers, [](const std::string& provider) {
    const Resource sitter = pet_sitter(unique("mina"));
    const std::vector bookings{sitter.reserve("ann", hours(9, 19)),
                               sitter.reserve("bob", hours(12, 22))};
    std::vector<Payment> payments;
    for (const Reservation& booking : bookings) {
      payments.push_back(booking.open(provider));
      payments.push_back(booking.open(provider, {{"purpose", "deposit"}}));
    }
    expect(tally(at_once(4, [&](int i) { return payments[i].sandbox.post("pay"); })), {{"200", 4}});

    await([&] { return sitter.reservations("pending"); }, Json::array({}));
    const std::size_t lost = bookings[0].read()["status"] == "confirmed" ? 1 : 0;
    bookings[1 - lost].is({{"status", "confirmed"}});
    bookings[lost].is({{"status", "cancelled"}});
    payments[2 * lost].ends_refunded(100'000);
    payments[2 * lost + 1].ends_refunded(20'000);
    payments[2 * (1 - lost)].ends_refunded(0, 0);
    payments[2 * (1 - lost) + 1].ends_refunded(0, 0);
  });
}

TEST(Races, CancelConfirmAndWebhookWaitForOneKeyThatOthersDoNotNotice) {
  for (const std::string& provider : providers) {
    SCOPED_TRACE(provider);
    const Sale sale{provider};
    sale.payment.pay_quietly();
    std::future<std::vector<Reply>> waiting;
    {
      const OutsideLock lock{"lock:reservation:" + sale.reservation.id};
      waiting = std::async(std::launch::async, [&] {
        return at_once({[&] { return sale.reservation.post("cancel"); },
                        [&] { return sale.payment.post("confirm"); },
                        [&] { return sale.payment.sandbox.post("deliver"); }});
      });
      await([] { return reservation_waiters() >= 3; }, true);
      PaidSale{provider}.reservation.does("cancel");
      sale.reservation.is({{"status", "pending"}});
      sale.payment.is({{"status", "pending"}});
    }
    const std::vector<Reply> replies = waiting.get();
    expect(tally(replies), {{"200", 3}});
    expect(replies[2].json(), {{"statuses", Json::array({200})}});
    sale.reservation.is({{"status", "cancelled"}});
    sale.payment.ends_refunded(10'000);
  }
}

TEST(Races, ACancellationStartsItsRefundsUnderItsOwnLock) {
  const PaidSale sale{"stripe"};
  ExtraReplica replica{"holdfast-reservation"};
  const Json cancelled = admin().at(replica.url()).post(sale.reservation.path + "/cancel").json();

  expect(cancelled["payments"].elements().at(0)["refunds"],
         Json::array({{{"amount", 10'000}, {"status", "pending"}}}));
  EXPECT_EQ(
      metric_at(replica.metrics_url(), "holdfast_lock_acquisitions_total", R"(kind="reservation")"),
      1);
  sale.payment.ends_refunded(10'000);
}

TEST(Races, OneOfFiftyGetsTheLastTicket) {
  const Resource show;
  expect(tally(at_once(50, [&](int fan) { return show.try_reserve(person(fan)); })),
         {{"201", 1}, {"sold_out", 49}});
}

TEST(Races, OneOfTenGetsTheSlotAndTheNextSlotStaysFree) {
  const Resource room({{"kind", "timed"}});
  expect(tally(at_once(10, [&](int i) { return room.try_reserve(person(i), hours(10, 11)); })),
         {{"201", 1}, {"sold_out", 9}});
  expect(room.try_reserve("ann", hours(11, 12)), "201");
}

TEST(Races, BasketsInOppositeOrdersNeitherDeadlockNorSplit) {
  const std::vector shows{Resource({{"capacity", 30}}), Resource({{"capacity", 20}})};
  const auto replies = at_once(60, [&](int i) {
    const Json items = Json::array({shows[i % 2].item(), shows[1 - i % 2].item()});
    return admin().post("/v1/reservations", {{"customer_id", person(i)}, {"items", items}});
  });
  expect(tally(replies), {{"201", 20}, {"sold_out", 40}});
  shows[0].is({{"available", 10}});
}

TEST(Races, TwoCancelsAndTheExpiryEndAHoldOnce) {
  // The cancels come this many milliseconds after a hold of one second began.
  for_each({"900", "980", "1000", "1020", "1100", "1300", "1600"}, [](const std::string& delay) {
    const Resource show({{"capacity", 10}, {"policy", {{"hold_seconds", 1}}}});
    const Reservation hold = show.reserve("ann", {{"quantity", 2}});
    std::this_thread::sleep_for(std::chrono::milliseconds{std::stoi(delay)});
    const auto cancels = at_once(2, [&](int) { return hold.post("cancel"); });

    const std::string end = hold.read()["status"].text();
    expect(tally(cancels), {{end == "expired" ? "wrong_state" : "200", 2}});
    EXPECT_EQ(hold.events("reservation." + end), 1);
    EXPECT_EQ(hold.events("reservation.cancelled") + hold.events("reservation.expired"), 1);
    show.is({{"available", 10}});
  });
}

TEST(Races, ConfirmAndThreeWebhooksPayOnce) {
  for_each(providers, [](const std::string& provider) {
    const Sale sale{provider};
    sale.payment.pay_quietly();
    const auto replies = at_once(4, [&](int i) {
      return i == 0 ? sale.payment.post("confirm") : sale.payment.sandbox.post("deliver");
    });
    expect(replies[0].json(), {{"status", "paid"}, {"counted", true}});
    for (int i = 1; i < 4; ++i) expect(replies[i].json(), {{"statuses", Json::array({200})}});
    EXPECT_EQ(sale.reservation.events("payment.paid"), 1);
    EXPECT_EQ(sale.reservation.events("reservation.confirmed"), 1);
    expect(sale.reservation.postings("provider:" + provider), Json::array({-10'000}));
  });
}

TEST(Races, TwoRefundsCannotExceedThePayment) {
  for_each(providers, [](const std::string& provider) {
    const Payment payment = PaidSale{provider}.payment;
    expect(tally(at_once(2, [&](int) { return payment.try_refund({{"amount", 6000}}); })),
           {{"201", 1}, {"exceeds_refundable", 1}});
    payment.ends_refunded(6000);
    payment.refund().is({{"amount", 4000}});
    payment.ends_refunded(10'000, 2);
  });
}

TEST(Races, OneClaimDiscountsOneOfTwentyPaymentsAndComesBackOnce) {
  for_each(providers, [](const std::string& provider) {
    const Resource show({{"capacity", 20}});
    const Coupon coupon;
    const Object claim = coupon.claim("ann");
    const auto holds = at_once(20, [&](int) { return show.try_reserve("ann"); });
    const auto open_all = [&] {
      return at_once(20, [&](int i) {
        return Reservation{holds[i].json()}.try_open(provider, {{"coupon_id", coupon.id}});
      });
    };
    const auto opened = open_all();
    expect(tally(opened), {{"201", 1}, {"coupon_unavailable", 19}});
    expect(winner(opened), {{"amount", 9000}, {"discount", 1000}});
    claim.is({{"status", "used"}});

    Reservation({{"id", winner(opened)["reservation_id"]}}).expire();
    claim.is({{"status", "available"}});
    coupon.is({{"available", 99}});
    EXPECT_EQ(tally(open_all())["201"].number(), 1);
  });
}

TEST(Races, CancelAndRescheduleNeverLeaveARefundedBookingLive) {
  for_each(providers, [](const std::string& provider) {
    const Resource room({{"kind", "timed"}});
    for (int round = 0; round < 4; ++round) {
      const Reservation booking = room.reserve("ann", hours(10, 11));
      const Payment payment = booking.pay(provider);
      const Json move{{"items", Json::array({room.item(hours(14, 15))})}};
      const auto replies = at_once({[&] { return booking.post("cancel"); },
                                    [&] { return booking.post("reschedule", move); }});
      expect(replies[0], "200");
      if (!replies[1].ok()) expect(replies[1], "wrong_state");
      booking.is({{"status", "cancelled"}});
      payment.ends_refunded(10'000);
      room.reserve("bob", hours(10, 15)).does("cancel");
    }
  });
}

}  // namespace
}  // namespace holdfast::scenarios
