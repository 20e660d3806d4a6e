#include "holdfast/domain/money.hpp"

#include <algorithm>

namespace holdfast {
namespace {

// ISO 4217 codes by their number of decimals.
constexpr std::array<std::string_view, 5> codes_by_exponent{
    "BIF CLP DJF GNF ISK JPY KMF KRW PYG RWF UGX UYI VND VUV XAF XOF XPF",
    "",
    "AED AFN ALL AMD ANG AOA ARS AUD AWG AZN BAM BBD BDT BGN BMD BND BOB BOV BRL BSD BTN BWP "
    "BYN BZD CAD CDF CHE CHF CHW CNY COP COU CRC CUP CVE CZK DKK DOP DZD EGP ERN ETB EUR FJD "
    "FKP GBP GEL GHS GIP GMD GTQ GYD HKD HNL HTG HUF IDR ILS INR IRR JMD KES KGS KHR KPW KYD "
    "KZT LAK LBP LKR LRD LSL MAD MDL MGA MKD MMK MNT MOP MRU MUR MVR MWK MXN MXV MYR MZN NAD "
    "NGN NIO NOK NPR NZD PAB PEN PGK PHP PKR PLN QAR RON RSD RUB SAR SBD SCR SDG SEK SGD SHP "
    "SLE SOS SRD SSP STN SVC SYP SZL THB TJS TMT TOP TRY TTD TWD TZS UAH USD USN UYU UZS VED "
    "VES WST XCD XCG YER ZAR ZMW ZWG",
    "BHD IQD JOD KWD LYD OMR TND",
    "CLF UYW",
};

std::optional<int> listed_exponent(std::string_view code) {
  for (int exponent = 0; const std::string_view codes : codes_by_exponent) {
    if (codes.contains(code)) return exponent;
    ++exponent;
  }
  return std::nullopt;
}

}  // namespace

std::optional<Currency> Currency::parse(std::string_view code) {
  Currency currency;
  if (code.size() != currency.code_.size()) return std::nullopt;
  std::ranges::transform(code, currency.code_.begin(), [](char letter) {
    return letter >= 'a' && letter <= 'z' ? static_cast<char>(letter - 'a' + 'A') : letter;
  });
  const auto is_capital = [](char letter) { return letter >= 'A' && letter <= 'Z'; };
  return std::ranges::all_of(currency.code_, is_capital) ? std::optional{currency} : std::nullopt;
}

bool Currency::is_iso_4217() const {
  return listed_exponent(code()).has_value();
}

int Currency::exponent() const {
  return listed_exponent(code()).value_or(2);
}

}  // namespace holdfast
