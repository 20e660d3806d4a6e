"""iamport_call.py URL KEY SECRET METHOD ARGUMENTS: one call of the SDK, with JSON in and out."""

import json
import sys

from iamport import Iamport

url, key, secret, method, arguments = sys.argv[1:]
try:
    result = getattr(Iamport(key, secret, url), method)(**json.loads(arguments))
except (Iamport.HttpError, Iamport.ResponseError) as error:
    result = {"raised": type(error).__name__, "code": error.code}
json.dump(result, sys.stdout)
